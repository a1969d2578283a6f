//go:build cuda

package kernels

import _ "embed"

// Image is module.cu as make cuda compiles it: machine code for each card, and PTX for later ones.
//
//go:embed module.fatbin
var Image string
