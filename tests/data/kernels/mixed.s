	.text
	.amdgcn_target "amdgcn-amd-amdhsa--gfx90a"
k:
	s_load_dwordx2 s[2:3], s[0:1], 0x0
	v_lshlrev_b32_e32 v1, 2, v0
	global_load_dword v2, v1, s[2:3] offset:4
	v_cmp_lt_u32_e32 vcc, 0, v0
	s_and_saveexec_b64 s[4:5], vcc
	s_cbranch_execz .LBB0_2
	v_add_u32_sdwa v2, sext(v2), v0 dst_sel:WORD_1 dst_unused:UNUSED_PAD src0_sel:BYTE_1 src1_sel:DWORD
	v_pk_fma_f16 v2, v2, 1.0, v1 op_sel_hi:[1,0,1] neg_lo:[1,0,0]
.LBB0_2:
	s_or_b64 exec, exec, s[4:5]
	ds_write2_b32 v1, v2, v0 offset1:2
	s_barrier
	scratch_store_dword off, v2, off offset:4
	v_readlane_b32 s6, v2, 1
	v_dual_mov_b32 v3, s6 :: v_dual_add_f32 v2, v2, v2
	v_div_scale_f32 v2, vcc, -|v2|, v3, 0.5 mul:2
	global_store_dword v1, v2, s[2:3]
	s_endpgm
	.section	.rodata
	.amdhsa_kernel k
		.amdhsa_user_sgpr_kernarg_segment_ptr 1
		.amdhsa_group_segment_fixed_size 64
		.amdhsa_private_segment_fixed_size 16
	.end_amdhsa_kernel
amdhsa.kernels:
  - .args:
      - .offset: 0
        .size: 8
        .value_kind: global_buffer
    .symbol: k.kd
