package vectors

import "context"

// openBare gives the rows of a matrix their names.
func openBare(ctx context.Context, in *input) (f format, err error) {
	a, names, notices, err := in.openArray(ctx)
	if err != nil {
		return f, err
	}
	f = a.format(names)
	f.remarks = notices
	return f, nil
}
