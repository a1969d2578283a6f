// Package explain writes any vectors as sums of named atoms, splits the cosine of two raw vectors
// by term, and edits the terms of raw vectors.
package explain
