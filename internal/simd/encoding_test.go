//go:build linux && amd64 && !noasm

package simd

import (
	"bytes"
	"encoding/hex"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"testing"

	"golang.org/x/sys/cpu"
)

// Running a kernel cannot show that it keeps to its level, since the processor may have more. So
// these tests read the machine code, and GNU's and LLVM's tools judge what it needs.

// features has the flags that native may ask about, under the names that GNU as gives them.
var features = map[string]*bool{
	"avx2": &cpu.X86.HasAVX2, "fma": &cpu.X86.HasFMA, "popcnt": &cpu.X86.HasPOPCNT, "avx_vnni": &cpu.X86.HasAVXVNNI,
	"avx512f": &cpu.X86.HasAVX512F, "avx512bw": &cpu.X86.HasAVX512BW, "avx512dq": &cpu.X86.HasAVX512DQ,
	"avx512vl": &cpu.X86.HasAVX512VL, "avx512_vnni": &cpu.X86.HasAVX512VNNI,
}

// levelsWithout returns the levels of a processor that has every feature but this one.
func levelsWithout(missing string) []kernels {
	usual := cpu.X86
	defer func() { cpu.X86 = usual }()
	for name, has := range features {
		*has = name != missing
	}
	return native()
}

// guaranteed returns the features without which a level is not offered.
func guaranteed(level string) (names []string) {
	for _, name := range slices.Sorted(maps.Keys(features)) {
		if !slices.ContainsFunc(levelsWithout(name), func(k kernels) bool { return k.name == level }) {
			names = append(names, name)
		}
	}
	return names
}

func kernelNames(level kernels) (names []string) {
	for _, field := range reflect.ValueOf(level).Fields() {
		if field.Kind() == reflect.Func && !field.IsNil() {
			names = append(names, strings.TrimPrefix(filepath.Ext(runtime.FuncForPC(field.Pointer()).Name()), "."))
		}
	}
	return names
}

func needTools(t *testing.T, tools ...string) {
	t.Helper()
	for _, tool := range tools {
		if _, err := exec.LookPath(tool); err != nil {
			t.Skip(err)
		}
	}
}

func output(t *testing.T, command *exec.Cmd) string {
	t.Helper()
	text, err := command.CombinedOutput()
	if err != nil {
		t.Fatalf("%v: %v\n%s", command, err, text)
	}
	return string(text)
}

var (
	functionLine    = regexp.MustCompile(`^simd\.(\w+) STEXT`)
	bytesLine       = regexp.MustCompile(`^\t0x[0-9a-f]+((?: [0-9a-f]{2})+)  `)
	instructionLine = regexp.MustCompile(`(?m)^ +[0-9a-f]+:\t(..).*\t(.*)$`)
)

// machineCode assembles a file with Go's assembler, and returns the bytes of each function.
func machineCode(t *testing.T, arch, path string) map[string][]byte {
	t.Helper()
	include := filepath.Join(strings.TrimSpace(output(t, exec.Command("go", "env", "GOROOT"))), "pkg", "include")
	assemble := exec.Command("go", "tool", "asm", "-S", "-p", "simd", "-I", include, "-o", filepath.Join(t.TempDir(), "kernels.o"), path)
	assemble.Env = append(os.Environ(), "GOARCH="+arch)
	code, name := map[string][]byte{}, ""
	for line := range strings.Lines(output(t, assemble)) {
		if match := functionLine.FindStringSubmatch(line); match != nil {
			name = match[1]
		} else if !strings.HasPrefix(line, "\t") {
			name = "" // a constant
		} else if match := bytesLine.FindStringSubmatch(line); match != nil && name != "" {
			some, _ := hex.DecodeString(strings.ReplaceAll(match[1], " ", ""))
			code[name] = append(code[name], some...)
		}
	}
	return code
}

// beyondAMD64 disassembles code, and returns the complaints of an assembler that has only these features.
func beyondAMD64(t *testing.T, code []byte, allowed []string) string {
	t.Helper()
	binary := filepath.Join(t.TempDir(), "code")
	if err := os.WriteFile(binary, code, 0o600); err != nil {
		t.Fatal(err)
	}
	var source strings.Builder
	listing := output(t, exec.Command("objdump", "-D", "-b", "binary", "-m", "i386:x86-64", "--insn-width=15", binary))
	for _, match := range instructionLine.FindAllStringSubmatch(listing, -1) {
		if match[1] == "62" { // AVX-512's prefix, which as would otherwise avoid where it can
			source.WriteString("{evex} ")
		}
		fmt.Fprintln(&source, match[2])
	}
	if !strings.Contains(source.String(), "ret") {
		t.Fatalf("no function was disassembled:\n%s", listing)
	}
	assemble := exec.Command("as", "-march=generic64+"+strings.Join(allowed, "+"), "-o", binary+".o")
	assemble.Stdin = strings.NewReader(source.String())
	if complaints, err := assemble.CombinedOutput(); err != nil {
		return fmt.Sprintf("%s%v", complaints, err)
	}
	return ""
}

func TestEncodingsOnAMD64(t *testing.T) {
	needTools(t, "go", "objdump", "as")
	code := machineCode(t, "amd64", "kernels_amd64.s")
	unused := maps.Clone(code)
	for _, level := range levelsWithout("") {
		allowed := guaranteed(level.name)
		for _, name := range kernelNames(level) {
			if complaints := beyondAMD64(t, code[name], allowed); complaints != "" {
				t.Errorf("level %s guarantees only %v, and %s needs more:\n%s", level.name, allowed, name, complaints)
			}
			delete(unused, name)
		}
	}
	if len(unused) > 0 {
		t.Errorf("no level has %v, so they were not checked", slices.Sorted(maps.Keys(unused)))
	}
}

// Go's assembler takes each of these without a word, in an encoding that the level lacks.
func TestEncodingsBeyondALevelAreFound(t *testing.T) {
	needTools(t, "go", "objdump", "as")
	for _, c := range []struct{ level, instruction string }{
		{"avx2", "VPSLLD $1, (AX)(DX*4), Y1"},
		{"avx2", "VADDPS Y16, Y1, Y1"},
		{"avx2", "VPBROADCASTD AX, Y1"},
		{"avx2", "SHLXQ AX, BX, CX"},
		{"avxvnni", "VPDPBUSD Y0, Y1, Y2"},
		{"avx512", "VADDPS Y16, Y1, Y1"},
		{"avx512", "VANDPS Z0, Z1, Z1"},
	} {
		path := filepath.Join(t.TempDir(), "wrong.s")
		if err := os.WriteFile(path, fmt.Appendf(nil, "TEXT ·wrong(SB), 4, $0\n%s\nRET\n", c.instruction), 0o600); err != nil {
			t.Fatal(err)
		}
		if beyondAMD64(t, machineCode(t, "amd64", path)["wrong"], guaranteed(c.level)) == "" {
			t.Errorf("%s passed at level %s", c.instruction, c.level)
		}
	}
}

// Only level neondot calls byteTile, so all other kernels must keep to the first ARMv8.
func TestEncodingsOnARM64(t *testing.T) {
	needTools(t, "go", "llvm-mc")
	decodes := func(code []byte, allowed string) bool {
		disassemble := exec.Command("llvm-mc", "--disassemble", "-triple=aarch64", "-mattr="+allowed)
		disassemble.Stdin = bytes.NewReader(fmt.Appendf(nil, "% #x", code))
		listing := output(t, disassemble)
		return strings.Contains(listing, "ret") && !strings.Contains(listing, "invalid instruction")
	}
	code := machineCode(t, "arm64", "kernels_arm64.s")
	if decodes(code["byteTile"], "+neon") || !decodes(code["byteTile"], "+neon,+dotprod") {
		t.Error("byteTile should need the dot product, and nothing else")
	}
	delete(code, "byteTile")
	for name, instructions := range code {
		if !decodes(instructions, "+neon") {
			t.Errorf("%s needs more than NEON", name)
		}
	}
}
