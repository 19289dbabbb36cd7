package export

import "testing"

func TestParseRange(t *testing.T) {
	for text, want := range map[string]string{"": "all", "all": "all", "0": "0", "3": "3", "3-7": "3-7", "3-": "3-", "-7": "0-7", "7-3": "", "x": "", "1-2-3": "", "+1": "", "99999999999": ""} {
		if got, err := ParseRange(text); (err == nil) != (want != "") || err == nil && got.String() != want {
			t.Errorf("ParseRange(%q) = %v, %v; want %q", text, got, err, want)
		}
	}
}
