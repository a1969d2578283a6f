package spelling

import "strings"

// FragmentMark starts a token that continues a word. It is BERT's, and wordeq gives it to every tokenizer's.
const FragmentMark = "##"

// IsFragment reports whether a token continues a word, as ##ing does.
func IsFragment(token string) bool {
	return len(token) > len(FragmentMark) && strings.HasPrefix(token, FragmentMark)
}
