package cpu

import "slices"

// scaledDictionary has tables of the atoms over one common length, so that one bar serves them all.
// A few that are much longer would widen the doubt of every other, so those are never ruled out.
type scaledDictionary struct {
	*dictionary
	tables
	common float64 // the longest length of the others
	long   []int32
}

func scale(d *dictionary) *scaledDictionary {
	const mostLong, muchLonger = 16, 1.05
	top := make([]float64, mostLong+1) // the longest lengths, rising
	for _, length := range d.lengths {
		if length > top[0] {
			top[0] = length
			slices.Sort(top)
		}
	}
	s := &scaledDictionary{dictionary: d}
	for j, length := range d.lengths {
		if top[0] > 0 && length > muchLonger*top[0] {
			s.long = append(s.long, int32(j))
		} else {
			s.common = max(s.common, length)
		}
	}
	s.tables = newTables(d, func(j int) float64 { return max(s.common, d.lengths[j]) })
	return s
}
