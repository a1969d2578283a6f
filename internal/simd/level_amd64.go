//go:build !noasm

package simd

import "golang.org/x/sys/cpu"

var (
	vnniBytes  = byteFormat{probeRaise: 128}
	shortBytes = byteFormat{rowRaise: 128, short: true}
)

func native() []kernels {
	if !cpu.X86.HasAVX2 || !cpu.X86.HasFMA || !cpu.X86.HasPOPCNT { // every level uses these
		return nil
	}
	var levels []kernels
	// The first AVX-512 processors lack VNNI, the integer multiply-add, and take AVX2.
	if cpu.X86.HasAVX512F && cpu.X86.HasAVX512BW && cpu.X86.HasAVX512VNNI {
		levels = append(levels, kernels{
			"avx512", productAVX512, cosinesAVX512, dotsAVX512, fixedDotsAVX512, wideDotsAVX512, widenAVX512, wideDotAVX512, gramAVX512, subtractAVX512,
			advanceAVX512, measureAVX512, quantizeAVX512, outsideAVX512, weightedAbsSumAVX512, lowerWeightsAVX512,
			squaredDistanceAVX512, scaleDifferenceAVX512, eliminateAVX512, gainsAVX512, subtractFourAVX512,
			doubleDotAVX512, addScaledAVX512, prefetchAVX2, descendAVX512, largestAVX512, narrowAVX512, estimateAVX512, vnniBytes,
		})
	}
	avx2 := kernels{
		"avx2", productAVX2, cosinesAVX2, dotsAVX2, fixedDotsAVX2, wideDotsAVX2, widenAVX2, wideDotAVX2, gramAVX2, subtractAVX2,
		advanceAVX2, measureAVX2, quantizeAVX2, outsideAVX2, weightedAbsSumAVX2, lowerWeightsAVX2,
		squaredDistanceAVX2, scaleDifferenceAVX2, eliminateAVX2, gainsAVX2, subtractFourAVX2,
		doubleDotAVX2, addScaledAVX2, prefetchAVX2, descendAVX2, largestAVX2, narrowAVX2, estimateShortAVX2, shortBytes,
	}
	if cpu.X86.HasAVXVNNI { // as on laptops, which lack AVX-512
		vnni := avx2
		vnni.name, vnni.estimate, vnni.bytes = "avxvnni", estimateAVX2, vnniBytes
		levels = append(levels, vnni)
	}
	return append(levels, avx2)
}
