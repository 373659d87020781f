; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx900 < %s
;
; A tone generator. The back end has no way to compute a sine in double precision, and says so
; by failing to select it. The pointers are typed so that every release from 14 on reads them.
source_filename = "oscillator.cl"
target triple = "amdgcn-amd-amdhsa"

%struct.voice = type { double, double, float, i32 }

@envelope = internal unnamed_addr addrspace(4) constant [4 x float] [float 0.25, float 1.0, float 0.75, float 0.5], align 4
@mix = internal addrspace(3) global [256 x float] undef, align 4

define internal fastcc float @loudness(i32 %sample, i32 %length) unnamed_addr #1 {
entry:
  %scaled = shl nsw i32 %sample, 2
  %quarter = sdiv i32 %scaled, %length
  %inside = icmp ult i32 %quarter, 4
  br i1 %inside, label %lookup, label %done

lookup:
  %slot = getelementptr inbounds [4 x float], [4 x float] addrspace(4)* @envelope, i32 0, i32 %quarter
  %level = load float, float addrspace(4)* %slot, align 4
  br label %done

done:
  %result = phi float [ %level, %lookup ], [ 0.0, %entry ]
  ret float %result
}

define protected amdgpu_kernel void @render(%struct.voice addrspace(1)* noalias readonly %voices, i32 %count, float addrspace(1)* noalias %samples) #0 {
entry:
  %lane = tail call i32 @llvm.amdgcn.workitem.id.x()
  %group = tail call i32 @llvm.amdgcn.workgroup.id.x()
  %base = shl i32 %group, 8
  %sample = add nuw i32 %base, %lane
  %time = uitofp i32 %sample to double
  %any = icmp sgt i32 %count, 0
  br i1 %any, label %voice, label %share

voice:
  %index = phi i32 [ 0, %entry ], [ %next, %voice ]
  %sum = phi float [ 0.0, %entry ], [ %total, %voice ]
  %step.at = getelementptr inbounds %struct.voice, %struct.voice addrspace(1)* %voices, i32 %index, i32 0
  %phase.at = getelementptr inbounds %struct.voice, %struct.voice addrspace(1)* %voices, i32 %index, i32 1
  %gain.at = getelementptr inbounds %struct.voice, %struct.voice addrspace(1)* %voices, i32 %index, i32 2
  %length.at = getelementptr inbounds %struct.voice, %struct.voice addrspace(1)* %voices, i32 %index, i32 3
  %step = load double, double addrspace(1)* %step.at, align 8
  %phase = load double, double addrspace(1)* %phase.at, align 8
  %gain = load float, float addrspace(1)* %gain.at, align 8
  %length = load i32, i32 addrspace(1)* %length.at, align 4
  %turned = fmul contract double %step, %time
  %angle = fadd contract double %turned, %phase
  %wave = tail call contract double @llvm.sin.f64(double %angle)
  %narrow = fptrunc double %wave to float
  %level = tail call fastcc float @loudness(i32 %sample, i32 %length)
  %shaped = fmul contract float %narrow, %level
  %weighted = fmul contract float %shaped, %gain
  %total = fadd contract float %sum, %weighted
  %next = add nuw nsw i32 %index, 1
  %more = icmp slt i32 %next, %count
  br i1 %more, label %voice, label %share

share:
  %own = phi float [ 0.0, %entry ], [ %total, %voice ]
  %own.at = getelementptr inbounds [256 x float], [256 x float] addrspace(3)* @mix, i32 0, i32 %lane
  store float %own, float addrspace(3)* %own.at, align 4
  fence syncscope("workgroup") release
  tail call void @llvm.amdgcn.s.barrier()
  fence syncscope("workgroup") acquire
  %other.lane = xor i32 %lane, 1
  %other.at = getelementptr inbounds [256 x float], [256 x float] addrspace(3)* @mix, i32 0, i32 %other.lane
  %other = load float, float addrspace(3)* %other.at, align 4
  %both = fadd contract float %own, %other
  %smooth = fmul contract float %both, 0.5
  %out = getelementptr inbounds float, float addrspace(1)* %samples, i32 %sample
  store float %smooth, float addrspace(1)* %out, align 4
  ret void
}

declare i32 @llvm.amdgcn.workitem.id.x()
declare i32 @llvm.amdgcn.workgroup.id.x()
declare void @llvm.amdgcn.s.barrier()
declare double @llvm.sin.f64(double)

attributes #0 = { convergent norecurse nounwind "amdgpu-flat-work-group-size"="256,256" "uniform-work-group-size"="true" }
attributes #1 = { noinline norecurse nounwind }

!llvm.module.flags = !{!0}

!0 = !{i32 1, !"wchar_size", i32 4}
