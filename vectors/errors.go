package vectors

import (
	"errors"
	"fmt"

	"github.com/wordeq/wordeq/internal/spelling"
)

var (
	// ErrSparse is the error for a model file or other sparse matrix, given in place of vectors.
	ErrSparse = errors.New("this is a wordeq model or a sparse matrix, not dense vectors")
	// ErrHasWords is the error for [Options.Words] with a file that is not a bare matrix.
	ErrHasWords = errors.New("the file has words of its own")
	// ErrNoTensors is the error for [Options.Tensor] with a file that is not a checkpoint.
	ErrNoTensors = errors.New("the file has no tensors to choose from")
	// ErrNoOutputTable is the error for [Options.Output] on a decoder that was saved without its head.
	ErrNoOutputTable = errors.New("the folder lacks it")
	// ErrLongColumns is the error for [Options.Transpose] on a matrix with too many rows.
	ErrLongColumns = fmt.Errorf("a column has over %d numbers, which is the limit for a vector", MaxWidth)
	// ErrNotArray is the error of [OpenArray] for anything but a bare matrix or a model's folder.
	ErrNotArray = errors.New("not a .npy file, as numpy.save writes, or a .safetensors")
	// ErrUnwritable is the error for a word that a format cannot hold. [WriteOptions.Rename] mends it.
	ErrUnwritable = errors.New("cannot hold the word")
)

// TensorError reports that a file or folder has several matrices, and [Options.Tensor] names none.
type TensorError struct {
	Format   string   // of the checkpoint, such as safetensors
	Matrices []Matrix // the tallest first
	Asked    string   // the name that was not found, or ""
	Names    int      // how many names there were to choose by, or 0
}

// Matrix describes a tensor with two dimensions.
type Matrix struct {
	Name       string
	Rows, Cols int
}

func (m Matrix) String() string { return fmt.Sprintf("%s (%d × %d)", m.Name, m.Rows, m.Cols) }

func (e *TensorError) Error() string {
	text := "the checkpoint holds " + spelling.Few(e.Matrices, "%s")
	switch {
	case e.Asked != "":
		text += "; no matrix is called " + e.Asked
	case e.Names > 0:
		text += fmt.Sprintf("; no single one has the %d rows that are named", e.Names)
	}
	return text
}

// NamesError reports a matrix with more or fewer rows than there are names. If the last rows are
// padding, setting [Options.Limit] to Names mends it.
type NamesError struct {
	Path       string // of the names
	Names      int
	Rows, Cols int
	cause      string
}

func (e *NamesError) Error() string {
	return fmt.Sprintf("the matrix has %d rows, but %s has %d names%s", e.Rows, e.Path, e.Names, e.cause)
}

// MayBePadding reports whether the rows that have no name are the last ones.
func (e *NamesError) MayBePadding() bool { return e.Names < e.Rows && e.cause == "" }
