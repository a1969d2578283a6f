package main

import (
	"fmt"

	. "github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/gotypes"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

const sliceHeaderBytes = 24

// level is a vector width.
type level struct {
	name  string
	bytes int
}

func (l level) wide() bool { return l.bytes == 64 }
func (l level) lanes() int { return l.bytes / 4 }

// element is the type that a kernel multiplies. Either fills 32-bit lanes.
type element struct {
	goType string
	bytes  int
}

var (
	floats = element{"float32", 4}
	fixed  = element{"int16", 2}
)

// registers hands out vector registers in order. AVX2 has only the first 16 and the
// product needs them all, which is too tight for avo's allocator.
type registers struct {
	level
	used int
}

// begin opens the kernel that equals the Go function <name>Go.
func (l level) begin(name, signature string) *registers {
	TEXT(name+l.name, NOSPLIT, signature)
	Pragma("noescape")
	Doc(fmt.Sprintf("%s%s equals %sGo.", name, l.name, name))
	return &registers{level: l}
}

func end() {
	VZEROUPPER()
	RET()
}

func (r *registers) one() reg.VecPhysical {
	if r.used == r.bytes/2 {
		panic("out of vector registers")
	}
	size := reg.S256
	if r.wide() {
		size = reg.S512
	}
	r.used++
	return reg.Vector.Lookup(reg.Index(r.used-1), size).(reg.VecPhysical)
}

func (r *registers) many(n int) []reg.VecPhysical {
	vectors := make([]reg.VecPhysical, n)
	for i := range vectors {
		vectors[i] = r.one()
	}
	return vectors
}

// splat fills a new register with a float32 argument.
func (r *registers) splat(param string) reg.VecPhysical {
	v := r.one()
	VBROADCASTSS(address(Param(param)), v)
	return v
}

func (r *registers) splatInt16(param string) reg.VecPhysical {
	v := r.one()
	VMOVD(Load(Param(param), GP32()), v.AsX())
	VPBROADCASTW(v.AsX(), v)
	return v
}

// address locates an argument or result. avo's own Load and Store move floats with
// SSE instructions, which stall Intel processors in the middle of AVX code.
func address(c gotypes.Component) Mem {
	resolved, err := c.Resolve()
	if err != nil {
		panic(err)
	}
	return resolved.Addr
}

func zero(vectors ...reg.VecPhysical) {
	for _, v := range vectors {
		VPXOR(v.AsX(), v.AsX(), v.AsX())
	}
}

func base(param string) reg.Register   { return Load(Param(param).Base(), GP64()) }
func length(param string) reg.Register { return Load(Param(param).Len(), GP64()) }

// at addresses element i of the array at p.
func at(p, i reg.Register, elementBytes int) Mem {
	return Mem{Base: p, Index: i, Scale: uint8(elementBytes)}
}

var labels int

func label(name string) string {
	labels++
	return fmt.Sprint(name, labels)
}

// whileFits emits `for ; i+step <= n; i += step { body }`.
func whileFits(i, n reg.Register, step int, body func()) {
	top, done := label("loop"), label("done")
	last := GP64()
	LEAQ(Mem{Base: n, Disp: -step}, last)
	CMPQ(i, last)
	JG(LabelRef(done))
	Label(top)
	body()
	ADDQ(U32(step), i)
	CMPQ(i, last)
	JLE(LabelRef(top))
	Label(done)
}

// each emits `for i := 0; i+step <= n; i += step { body(i) }`.
func each(n reg.Register, step int, body func(i reg.Register)) {
	i := counter()
	whileFits(i, n, step, func() { body(i) })
}

func counter() reg.Register {
	i := GP64()
	XORQ(i, i)
	return i
}

// multiplyAdd emits sum += a*b in each lane. AVX2's int16 form overwrites scratch.
func (l level) multiplyAdd(e element, a Op, b, sum, scratch reg.VecPhysical) {
	switch {
	case e == floats:
		VFMADD231PS(a, b, sum)
	case l.wide():
		VPDPWSSD(a, b, sum)
	default:
		VPMADDWD(a, b, scratch)
		VPADDD(scratch, sum, sum)
	}
}

// operation is a three-operand instruction, such as VADDPS.
type operation func(...Op)

// foldToY combines the halves of v until it is 256 bits wide.
func (l level) foldToY(op operation, v, scratch reg.VecPhysical) {
	if l.wide() {
		VEXTRACTF64X4(U8(1), v, scratch.AsY())
		op(scratch.AsY(), v.AsY(), v.AsY())
	}
}

// foldToX combines the halves of v's low 256 bits.
func foldToX(op operation, v, scratch reg.VecPhysical) {
	VEXTRACTF128(U8(1), v.AsY(), scratch.AsX())
	op(scratch.AsX(), v.AsX(), v.AsX())
}

// fold combines all lanes of v, each laneBytes wide, into the first.
func (l level) fold(op operation, laneBytes int, v, scratch reg.VecPhysical) {
	l.foldToY(op, v, scratch)
	foldToX(op, v, scratch)
	for shift := 8; shift >= laneBytes; shift /= 2 {
		VPSRLDQ(U8(shift), v.AsX(), scratch.AsX())
		op(scratch.AsX(), v.AsX(), v.AsX())
	}
}

// sumFour leaves the totals of four registers in the four lanes of the first.
func (l level) sumFour(e element, v []reg.VecPhysical, scratch reg.VecPhysical) reg.Register {
	add := operation(VADDPS)
	if e == fixed {
		add = VPADDD
	}
	merge := func(low, high operation, a, b reg.VecPhysical) {
		high(b, a, scratch)
		low(b, a, a)
		add(scratch, a, a)
	}
	merge(VUNPCKLPS, VUNPCKHPS, v[0], v[1])
	merge(VUNPCKLPS, VUNPCKHPS, v[2], v[3])
	merge(VUNPCKLPD, VUNPCKHPD, v[0], v[2])
	l.foldToY(add, v[0], scratch)
	foldToX(add, v[0], scratch)
	return v[0].AsX()
}

// storeInt16 narrows the int32 lanes of a, then those of b, and stores them. It overwrites a.
func (l level) storeInt16(a, b reg.VecPhysical, to Mem) {
	if l.wide() {
		VPMOVSDW(a, to)
		VPMOVSDW(b, to.Offset(32))
		return
	}
	VPACKSSDW(b, a, a)
	VPERMQ(U8(0b11_01_10_00), a, a) // packing interleaves the 128-bit halves
	VMOVUPS(a, to)
}
