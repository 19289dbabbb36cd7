package portable

import (
	"errors"
	"fmt"

	"turnlog/parse"
	"turnlog/parse/git"
)

// checkOutcomes holds what a file says that a call did to the values that turnlog itself would derive.
func checkOutcomes(item *parse.Item) error {
	if t := item.Tests; t != nil && min(t.Passed, t.Failed, t.Skipped) < 0 {
		return errors.New("a count of tests is negative")
	}
	for _, commit := range item.Commits {
		if !git.IsHash(commit.Hash) {
			return fmt.Errorf("%q is not a commit's hash, which has 7 to 64 hexadecimal digits in lower case", parse.Excerpt(commit.Hash, 80))
		}
	}
	return nil
}
