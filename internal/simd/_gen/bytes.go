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

// estimate multiplies rows of bytes by one panel, with a tile of 6 rows in registers. AVX-512's tile
// is as wide as the panel, and AVX-VNNI takes that in four strips. While a tile is there, it also
// raises each row's peaks.
func (l level) estimate() {
	r := l.begin("estimate", "func(dst [][]int16, a [][]uint32, panel []uint32, column int, unsign uint32)")
	// The offsets in a step of each strip's vectors. Each two of them pack into one of results.
	strips := [][]int{{0, 64}, {32, 96}, {128, 192}, {160, 224}}
	if l.wide() {
		strips = [][]int{{0, 64, 128, 192}}
	}
	vectors := len(strips[0])
	sums, b, a := r.many(tileRows*vectors), r.many(vectors), r.many(2)

	// A row advances 4 bytes a step, and the panel 64 words after a header of two steps.
	rowBytes := length("panel")
	SHRQ(U8(4), rowBytes)
	SUBQ(U8(2*4), rowBytes)
	ahead := base("panel")
	LEAQ(at(ahead, length("panel"), 4), ahead)

	for s, strip := range strips {
		each(length("a"), tileRows, func(row reg.Register) {
			rows, panel := rowEnds(row, rowBytes), base("panel")
			load := func(step int, to []reg.VecPhysical) {
				for i, v := range to {
					VMOVUPS(Mem{Base: panel, Disp: step*stepBytes + strip[i%vectors]}, v)
				}
			}
			load(0, sums)
			countUp(rowBytes, func(back reg.Register) {
				load(2, b)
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

			panel = base("panel")
			load(1, b)
			for i, sum := range sums {
				VCVTDQ2PS(sum, sum)
				VMULPS(b[i%vectors], sum, sum)
				VCVTPS2DQ(sum, sum)
			}
			l.storeEstimates(row, s*l.bytes, sums, a[0], a[1])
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
