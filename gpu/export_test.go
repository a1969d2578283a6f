//go:build cuda

package gpu

// Tests lower these, to reach with small problems what large ones do.
var StagingBytes, GramBytes = &stagingBytes, &gramBytes
