package sheet_test

import (
	"strings"
	"testing"

	"github.com/wordeq/wordeq/internal/sheet"
)

func TestFormulasStayTextAndNumbersStayNumbers(t *testing.T) {
	var out strings.Builder
	err := sheet.Write(&out, [][]string{{"=sum", "+1", "-lrb-", "@a", " =1", "-1+1"}, {"-0.5", "-1e-05", "a=b", "a,b", ""}})
	const want = "'=sum,'+1,'-lrb-,'@a,' =1,'-1+1\n-0.5,-1e-05,a=b,\"a,b\",\n"
	if err != nil || out.String() != want {
		t.Errorf("got %q, %v", out.String(), err)
	}
}
