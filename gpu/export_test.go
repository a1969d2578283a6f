//go:build cuda

package gpu

import "flag"

// Tests lower these, to reach with small problems what large ones do.
var StagingBytes, GramBytes = &stagingBytes, &gramBytes

func init() {
	flag.BoolVar(&pedanticHalves, "pedantic", false, "keep cuBLAS off the tensor cores, for racecheck")
}
