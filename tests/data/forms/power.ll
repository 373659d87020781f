target triple = "amdgcn-amd-amdhsa"

define <2 x double> @power(<2 x double> %x, <2 x double> %y) {
  %r = call <2 x double> @llvm.pow.v2f64(<2 x double> %x, <2 x double> %y)
  ret <2 x double> %r
}

declare <2 x double> @llvm.pow.v2f64(<2 x double>, <2 x double>)
