package main

import (
	"slices"

	. "github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/ir"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

const (
	// One step of a panel of bytes has a lane for each of 64 rows.
	stepBytes = 64 * 4
	// A row of estimates starts with this many peaks.
	stripes = 256
	// Sums of 16 bits are widened after this many steps.
	runSteps = 40
)

func (l level) largest() {
	r := l.begin("largest", "func(v []float32) (size float32)")
	most, x := r.one(), r.one()
	v, n, i := base("v"), length("v"), counter()
	zero(most)
	// Without their signs, floats order as integers do.
	eachPart(i, n, r.tail(n, l.lanes()), func(p part) {
		p.load(at(v, i, 4), x) // only AVX-512 shifts straight from memory
		VPSLLD(U8(1), x, x)
		VPMAXUD(x, most, most)
	})
	l.fold(VPMAXUD, 4, most, x)
	VPSRLD(U8(1), most.AsX(), most.AsX())
	VMOVSS(most.AsX(), address(Return("size")))
	end()
}

func (l level) narrow() {
	r := l.begin("narrow", "func(dst []uint32, v []float32, scale float32, flip uint32) (sum int32, lost float32)")
	scale, sum, lost, x, rounded, scratch := r.splat("scale"), r.one(), r.one(), r.one(), r.one(), r.one()
	dst, v, n, i := base("dst"), base("v"), length("v"), counter()
	flip := r.splat("flip").AsX()
	zero(sum, lost)
	eachPart(i, n, r.tail(n, l.lanes()), func(p part) {
		VMULPS(p.operand(at(v, i, 4), x), scale, x)
		VCVTPS2DQ(x, rounded)
		bytes, store := scratch.AsX(), VMOVUPS
		if l.wide() {
			VPMOVDB(rounded, bytes)
		} else {
			VEXTRACTI128(U8(1), rounded, bytes)
			VPACKSSDW(bytes, rounded.AsX(), bytes)
			VPACKSSWB(bytes, bytes, bytes)
			store = func(ops ...Op) { VMOVQ(ops[0], ops[1]) }
		}
		VPXOR(flip, bytes, bytes)
		store(bytes, at(dst, i, 1))
		VPADDD(rounded, sum, sum)
		VCVTDQ2PS(rounded, rounded)
		VSUBPS(rounded, x, x)
		VFMADD231PS(x, x, lost)
	})
	l.fold(VPADDD, 4, sum, scratch)
	l.fold(VADDPS, 4, lost, scratch)
	VMOVSS(sum.AsX(), address(Return("sum")))
	VMOVSS(lost.AsX(), address(Return("lost")))
	end()
}

// multiplyBytes emits VPDPBUSD. Go's assembler has only AVX-512's encoding of it, so AVX-VNNI's is
// spelled out: VEX.256.66.0F38.W0 50 /r.
func (l level) multiplyBytes(signed, unsigned, sum reg.VecPhysical) {
	if l.wide() {
		VPDPBUSD(signed, unsigned, sum)
		return
	}
	r, v, m := uint32(sum.PhysicalIndex()), uint32(unsigned.PhysicalIndex()), uint32(signed.PhysicalIndex())
	prefix := 0xc4 | (0xe2^r>>3<<7^m>>3<<5)<<8 | (0x7d^v<<3)<<16 | 0x50<<24
	Commentf("VPDPBUSD %s, %s, %s", signed.Asm(), unsigned.Asm(), sum.Asm())
	Instruction(&ir.Instruction{Opcode: "LONG", Operands: []Op{U32(prefix)}})
	Instruction(&ir.Instruction{Opcode: "BYTE", Operands: []Op{U8(0xc0 | r&7<<3 | m&7)}})
}

const estimateSignature = "func(dst [][]int16, a [][]uint32, panel []uint32, column int, unsign uint32)"

// strips returns the offsets in a step of each strip's vectors. Each two of them pack into one of
// results. AVX-512's tile is as wide as the panel, and AVX2 takes that in four strips.
func (l level) strips() [][]int {
	if l.wide() {
		return [][]int{{0, 64, 128, 192}}
	}
	return [][]int{{0, 64}, {32, 96}, {128, 192}, {160, 224}}
}

// panelExtent returns the bytes in a row of a, and the address of the next panel.
func panelExtent() (rowBytes, next reg.Register) {
	// A row advances 4 bytes a step, and the panel 64 words after a header of two steps.
	rowBytes = length("panel")
	SHRQ(U8(4), rowBytes)
	SUBQ(U8(2*4), rowBytes)
	next = base("panel")
	LEAQ(at(next, length("panel"), 4), next)
	return rowBytes, next
}

// loadStep fills registers with a strip of one step, as many times over as they hold.
func loadStep(panel reg.Register, step int, strip []int, to []reg.VecPhysical) {
	for i, v := range to {
		VMOVUPS(Mem{Base: panel, Disp: step*stepBytes + strip[i%len(strip)]}, v)
	}
}

// scaleSums turns a tile's sums into estimates. It overwrites scales.
func scaleSums(strip []int, sums, scales []reg.VecPhysical) {
	loadStep(base("panel"), 1, strip, scales)
	for i, sum := range sums {
		VCVTDQ2PS(sum, sum)
		VMULPS(scales[i%len(strip)], sum, sum)
		VCVTPS2DQ(sum, sum)
	}
}

// estimate multiplies rows of bytes by one panel with VNNI, with a tile of 6 rows in registers.
// While a tile is there, it also raises each row's peaks.
func (l level) estimate() {
	r := l.begin("estimate", estimateSignature)
	strips := l.strips()
	vectors := len(strips[0])
	sums, b, a := r.many(tileRows*vectors), r.many(vectors), r.many(2)
	rowBytes, ahead := panelExtent()

	for s, strip := range strips {
		each(length("a"), tileRows, func(row reg.Register) {
			rows, panel := rowEnds(row, rowBytes), base("panel")
			loadStep(panel, 0, strip, sums)
			countUp(rowBytes, func(back reg.Register) {
				loadStep(panel, 2, strip, b)
				PREFETCHT1(Mem{Base: ahead}) // four tiles fetch the next panel
				for i, p := range rows {
					VPBROADCASTD(at(p, back, 1), a[i%2])
					for j := range b {
						l.multiplyBytes(b[j], a[i%2], sums[i*vectors+j])
					}
				}
				ADDQ(U8(64/len(strips)), ahead)
				ADDQ(U32(stepBytes), panel)
			})
			scaleSums(strip, sums, b)
			l.storeEstimates(row, s*l.bytes, sums, a[0], a[1])
		})
	}
	end()
}

// estimateShort is estimate without VNNI. Each lane holds two sums of 16 bits, and after each run
// of steps they are added to a total of 32 bits on the stack.
func (l level) estimateShort() {
	r := l.begin("estimateShort", estimateSignature)
	sums, b, a, scratch := r.many(2*tileRows), r.many(2), r.one(), r.one()
	totals, ones := AllocLocal(len(sums)*l.bytes), ConstData(label("ones"), U32(0x0001_0001))
	rowBytes, ahead := panelExtent()

	for s, strip := range l.strips() {
		each(length("a"), tileRows, func(row reg.Register) {
			rows, panel, run, back, stop := rowEnds(row, rowBytes), base("panel"), counter(), GP64(), GP64()
			nextRun, nextSteps := label("run"), label("steps")
			MOVQ(rowBytes, back)
			NEGQ(back)
			zero(sums...)

			Label(nextRun)
			for i, sum := range sums {
				VMOVUPS(sum, totals.Offset(i*l.bytes))
				VBROADCASTSS(at(rows[i/2], run, 4), sum) // the starts follow the row's bytes
			}
			XORQ(stop, stop)
			ADDQ(U32(4*runSteps), back)
			CMOVQLT(back, stop)
			SUBQ(U32(4*runSteps), back)

			Label(nextSteps)
			PREFETCHT1(Mem{Base: ahead}) // four tiles fetch the next panel
			// One step at a time would leave the loop bound by its count of instructions.
			for step := range 2 {
				loadStep(panel, 2+step, strip, b)
				for i, p := range rows {
					VBROADCASTSS(at(p, back, 1).Offset(4*step), a)
					VPMADDUBSW(a, b[0], scratch)
					VPMADDUBSW(a, b[1], a)
					VPADDW(scratch, sums[2*i], sums[2*i])
					VPADDW(a, sums[2*i+1], sums[2*i+1])
				}
			}
			ADDQ(U8(32), ahead)
			ADDQ(U32(2*stepBytes), panel)
			ADDQ(U8(2*4), back)
			CMPQ(back, stop)
			JNE(LabelRef(nextSteps))

			VBROADCASTSS(ones, a)
			for i, sum := range sums {
				VPMADDWD(a, sum, sum)
				VPADDD(totals.Offset(i*l.bytes), sum, sum)
			}
			INCQ(run)
			TESTQ(back, back)
			JNZ(LabelRef(nextRun))

			scaleSums(strip, sums, b)
			l.storeEstimates(row, s*l.bytes, sums, a, scratch)
		})
	}
	end()
}

// storeEstimates packs a tile's sums, stores them so many bytes into the panel's results, and raises their peaks.
func (l level) storeEstimates(row reg.Register, offset int, sums []reg.VecPhysical, unsign, size reg.VecPhysical) {
	headers, column, stripe := rowHeader("dst", row), Load(Param("column"), GP64()), GP64()
	MOVQ(column, stripe)
	ANDQ(U32(stripes-1), stripe)
	VBROADCASTSS(address(Param("unsign")), unsign)
	for i, ofRow := range slices.Collect(slices.Chunk(sums, len(sums)/tileRows)) {
		p := GP64()
		MOVQ(headers.Offset(i*sliceHeaderBytes), p)
		for k, pair := range slices.Collect(slices.Chunk(ofRow, 2)) {
			peaks, results := at(p, stripe, 2).Offset(offset+k*l.bytes), at(p, column, 2).Offset(2*stripes+offset+k*l.bytes)
			VPACKSSDW(pair[1], pair[0], pair[0])
			VMOVUPS(pair[0], results)
			PREFETCHT0(results.Offset(stepBytes / 2))
			VPMULLW(unsign, pair[0], size) // by −1 or 0
			VPMAXSW(size, pair[0], pair[0])
			VPMAXSW(peaks, pair[0], pair[0])
			VMOVUPS(pair[0], peaks)
		}
	}
}
