//go:build cuda

package gpu

import "flag"

// Tests lower these, to reach with small problems what large ones do.
var StagingBytes, GramShare, GramStrip = &stagingBytes, &gramShare, &gramStrip

func init() {
	flag.BoolVar(&pedanticHalves, "pedantic", false, "keep cuBLAS off the tensor cores, for racecheck")
}
