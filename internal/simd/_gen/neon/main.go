// Command neon prints the arm64 kernels of package simd, which level_arm64.go declares.
// avo has no arm64, so these are lines of text.
package main

import "fmt"

const tileRows = 6

func emit(format string, args ...any) { fmt.Printf("\t"+format+"\n", args...) }

// begin opens a kernel, and loads its word-sized arguments into R0, R1, and so on.
func begin(name string, resultBytes int, arguments ...string) {
	fmt.Printf("\nTEXT ·%s(SB), NOSPLIT, $0-%d\n", name, 8*len(arguments)+resultBytes)
	for i, argument := range arguments {
		emit("MOVD %s+%d(FP), R%d", argument, 8*i, i)
	}
}

// loop repeats body while a register, which falls by step each time, is not zero.
func loop(counter, step int, body func()) {
	emit("CBZ R%d, done", counter)
	fmt.Println("loop:")
	body()
	emit("SUB $%d, R%d", step, counter)
	emit("CBNZ R%d, loop", counter)
	fmt.Println("done:")
}

// zero clears n sums, which start at V8.
func zero(n int) {
	for v := 8; v < 8+n; v++ {
		emit("VEOR V%d.B16, V%[1]d.B16, V%[1]d.B16", v)
	}
}

// four lists four consecutive vector registers.
func four(v int, lanes string) string {
	return fmt.Sprintf("[V%d.%s, V%d.%[2]s, V%[4]d.%[2]s, V%[5]d.%[2]s]", v, lanes, v+1, v+2, v+3)
}

// pointers loads n pointers from the array at a register into R8, R9, and so on.
func pointers(array, n int) {
	for i := range n {
		emit("MOVD %d(R%d), R%d", 8*i, array, 8+i)
	}
}

// instruction is one that Go's assembler lacks, by its encoding with all registers zero.
type instruction struct {
	name string
	bits uint32
}

var (
	fadd      = instruction{"fadd.4s", 0x4e20d400}
	faddp     = instruction{"faddp.4s", 0x6e20d400}
	scvtf     = instruction{"scvtf.4s", 0x4e21d800}
	abs       = instruction{"abs.8h", 0x4e60b800}
	cmgt      = instruction{"cmgt.8h", 0x4e603400}
	sadalp    = instruction{"sadalp.2d", 0x4ea06800}
	smull     = instruction{"smull.4s", 0x0e60c000}
	smlal     = instruction{"smlal.4s", 0x0e608000}
	smlalLane = [2]instruction{{"smlal.4s by lane 0", 0x0f402000}, {"smlal.4s by lane 1", 0x0f502000}}
	sdot      = instruction{"sdot.4s", 0x4e809400}
	fmul      = instruction{"fmul.4s", 0x6e20dc00}
	fcvtns    = instruction{"fcvtns.4s", 0x4e21a800}
	sqxtn     = instruction{"sqxtn.4h", 0x0e614800}
	mul       = instruction{"mul.8h", 0x4e609c00}
	smax      = instruction{"smax.8h", 0x4e606400}
	sqrshrn   = instruction{"sqrshrn.4h by 15", 0x0f119c00}
)

// half makes an instruction that widens or narrows use the upper half of its narrow register.
func (i instruction) half(upper int) instruction {
	return instruction{i.name + [2]string{"", ", upper half"}[upper], i.bits | uint32(upper)<<30}
}

func (i instruction) on(dst, a, b int) {
	emit("WORD $0x%08x // %s", i.bits|uint32(b<<16|a<<5|dst), i.name)
}

// tile keeps the sums of 6 rows by 16 columns in V8 to V31.
func tile(name string, step func(row, sums int), load func(), store func(row, sums int)) {
	begin(name, 0, "dst", "a", "panel", "steps")
	pointers(1, tileRows)
	zero(4 * tileRows)
	loop(3, 1, func() {
		load()
		for row := range tileRows {
			step(row, 8+4*row)
		}
	})
	pointers(0, tileRows)
	for row := range tileRows {
		store(row, 8+4*row)
	}
	emit("RET")
}

func floatTile() {
	tile("floatTile", func(row, sums int) {
		emit("VLD1R.P 4(R%d), [V%d.S4]", 8+row, 4+row%4)
		for q := range 4 {
			emit("VFMLA V%d.S4, V%d.S4, V%d.S4", q, 4+row%4, sums+q)
		}
	}, func() {
		emit("VLD1.P 64(R2), %s", four(0, "S4"))
	}, func(row, sums int) {
		emit("VST1 %s, (R%d)", four(sums, "S4"), 8+row)
	})
}

// fixedTile takes two values of a row a step, and splits the panel's pairs to match.
func fixedTile() {
	tile("fixedTile", func(row, sums int) {
		emit("FMOVS.P 4(R%d), F%d", 8+row, 4+row%4)
		for lane, multiply := range smlalLane {
			for q := range 4 {
				multiply.half(q%2).on(sums+q, q/2*2+lane, 4+row%4)
			}
		}
	}, func() {
		emit("VLD2.P 32(R2), [V0.H8, V1.H8]")
		emit("VLD2.P 32(R2), [V2.H8, V3.H8]")
	}, func(row, sums int) {
		for q := range 4 {
			sqrshrn.half(q%2).on(q/2, sums+q, 0)
		}
		emit("VST1 [V0.H8, V1.H8], (R%d)", 8+row)
	})
}

// byteTile takes eight lanes of a panel of bytes, and the eight that pack with them. Its bytes are
// all signed, so its sums start from zero.
func byteTile() {
	const stepBytes = 64 * 4
	begin("byteTile", 0, "dst", "a", "scales", "steps", "results", "peaks", "unsign")
	pointers(1, tileRows)
	zero(4 * tileRows)
	emit("MOVD $%d, R7", stepBytes)
	emit("ADD $%d, R2, R14", stepBytes)
	emit("ADD $64, R14, R15")
	loop(3, 1, func() {
		emit("VLD1.P (R14)(R7), [V0.S4, V1.S4]")
		emit("VLD1.P (R15)(R7), [V2.S4, V3.S4]")
		for row := range tileRows {
			emit("VLD1R.P 4(R%d), [V%d.S4]", 8+row, 4+row%4)
			for q := range 4 {
				sdot.on(8+4*row+q, q, 4+row%4)
			}
		}
	})

	emit("ADD $64, R2, R15")
	emit("VLD1 (R2), [V0.S4, V1.S4]")
	emit("VLD1 (R15), [V2.S4, V3.S4]")
	for v := 8; v < 8+4*tileRows; v++ {
		scvtf.on(v, v, 0)
		fmul.on(v, v, v%4)
		fcvtns.on(v, v, 0)
	}
	emit("VDUP R6, V6.H8")
	pointers(0, tileRows)
	for row := range tileRows {
		emit("ADD R4<<1, R%d, R14", 8+row)
		emit("ADD R5<<1, R%d, R15", 8+row)
		emit("VLD1 (R15), [V2.H8, V3.H8]")
		for q := range 2 {
			sqxtn.half(0).on(q, 8+4*row+q, 0)
			sqxtn.half(1).on(q, 8+4*row+2+q, 0)
			mul.on(4+q, q, 6) // by −1 or 0
			smax.on(4+q, 4+q, q)
			smax.on(2+q, 2+q, 4+q)
		}
		emit("VST1 [V0.H8, V1.H8], (R14)")
		emit("VST1 [V2.H8, V3.H8], (R15)")
	}
	emit("RET")
}

func dot() {
	begin("dot", 4, "a", "b", "n")
	zero(4)
	loop(2, 16, func() {
		emit("VLD1.P 64(R0), %s", four(0, "S4"))
		emit("VLD1.P 64(R1), %s", four(4, "S4"))
		for q := range 4 {
			emit("VFMLA V%d.S4, V%d.S4, V%d.S4", q, 4+q, 8+q)
		}
	})
	for q := range 3 {
		fadd.on(8, 8, 9+q)
	}
	faddp.on(8, 8, 8)
	faddp.on(8, 8, 8)
	emit("FMOVS F8, ret+24(FP)")
	emit("RET")
}

func fourDots() {
	begin("fourDots", 0, "dst", "four", "other", "n")
	pointers(1, 4)
	zero(8)
	loop(3, 8, func() {
		emit("VLD1.P 16(R2), [V4.H8]")
		for i := range 4 {
			emit("VLD1.P 16(R%d), [V%d.H8]", 8+i, i)
			smlal.half(0).on(8+i, i, 4)
			smlal.half(1).on(12+i, i, 4)
		}
	})
	for i := range 4 {
		emit("VADD V%d.S4, V%d.S4, V%[2]d.S4", 12+i, 8+i)
	}
	emit("VADDP V9.S4, V8.S4, V8.S4")
	emit("VADDP V11.S4, V10.S4, V10.S4")
	emit("VADDP V10.S4, V8.S4, V8.S4")
	scvtf.on(8, 8, 0)
	emit("VST1 [V8.S4], (R0)")
	emit("RET")
}

func subtractLanes() {
	begin("subtractLanes", 0, "dst", "from", "rows", "stride", "index", "weights", "n")
	emit("VLD1 (R1), %s", four(8, "S4"))
	loop(6, 1, func() {
		emit("MOVW.P 4(R4), R7")
		emit("MUL R3, R7")
		emit("ADD R7<<2, R2, R7")
		emit("VLD1 (R7), %s", four(0, "S4"))
		emit("VLD1R.P 4(R5), [V4.S4]")
		for q := range 4 {
			emit("VFMLS V%d.S4, V4.S4, V%d.S4", q, 8+q)
		}
	})
	emit("VST1 %s, (R0)", four(8, "S4"))
	emit("RET")
}

func absSum() {
	begin("absSum", 8, "v", "weights", "n")
	zero(2)
	loop(2, 16, func() {
		emit("VLD1.P 32(R0), [V0.H8, V1.H8]")
		emit("VLD1.P 32(R1), [V2.H8, V3.H8]")
		for i := range 2 {
			abs.on(i, i, 0)
			smull.on(4+i, i, 2+i)
			smlal.half(1).on(4+i, i, 2+i)
			sadalp.on(8+i, 4+i, 0)
		}
	})
	emit("VADD V9.D2, V8.D2, V8.D2")
	emit("VADDP V8.D2, V8.D2, V8.D2")
	emit("FMOVD F8, ret+24(FP)")
	emit("RET")
}

// outsideBits gives each of eight comparisons its own bit, and adds them up to a byte.
func outsideBits() {
	begin("outsideBits", 0, "bits", "v", "n", "low", "high")
	emit("VDUP R3, V4.H8")
	emit("VDUP R4, V5.H8")
	emit("VMOVQ $0x0008000400020001, $0x0080004000200010, V6")
	loop(2, 32, func() {
		emit("VLD1.P 64(R1), %s", four(0, "H8"))
		for q := range 4 {
			cmgt.on(7, 4, q)
			cmgt.on(q, q, 5)
			emit("VORR V7.B16, V%d.B16, V%[1]d.B16", q)
			emit("VAND V6.B16, V%d.B16, V%[1]d.B16", q)
		}
		emit("VADDP V1.H8, V0.H8, V0.H8")
		emit("VADDP V3.H8, V2.H8, V2.H8")
		emit("VADDP V2.H8, V0.H8, V0.H8")
		emit("VADDP V0.H8, V0.H8, V0.H8")
		emit("VUZP1 V0.B16, V0.B16, V0.B16")
		emit("FMOVS.P F0, 4(R0)")
	})
	emit("RET")
}

func main() {
	fmt.Print("// Code generated by _gen/neon. DO NOT EDIT.\n\n//go:build !noasm\n\n#include \"textflag.h\"\n")
	for _, kernel := range []func(){floatTile, fixedTile, byteTile, dot, fourDots, subtractLanes, absSum, outsideBits} {
		kernel()
	}
}
