package vectors

const (
	MaxLine = maxLine
	MaxWord = maxWord
)
