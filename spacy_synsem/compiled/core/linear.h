// Which kernel the layers use.
#pragma once

#include "wide_kernel.h"

using WideLinear = QuantizedLinear<WideKernel>;

#ifdef __AVX2__
#include "byte_kernel.h"
using Linear = QuantizedLinear<ByteKernel>;
#else
using Linear = WideLinear;
#endif
