//go:build cuda

package gpu

import "flag"

// Tests lower these, to reach with small problems what large ones do.
var StagingBytes, GramShare, GramStrip = &stagingBytes, &gramShare, &gramStrip

func init() {
	flag.Float64Var(&gramShare, "gram", gramShare, "the `share` of the free memory that the Gram matrix may take")
	flag.BoolVar(&pedanticHalves, "pedantic", false, "keep cuBLAS off the tensor cores, for racecheck")
}
