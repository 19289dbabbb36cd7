package aider

import (
	"regexp"
	"strings"
)

// Aider copies its command line into the history, and its settings too if it is
// asked to show them. It hides only the keys of OpenAI and Anthropic there.
var (
	keyOption  = regexp.MustCompile(`((?:^| )--(?:[\w-]*api-k[a-z]*|set-e[a-z]*)[= ]+(?:[\w-]+=\b)?)\S+`)
	keySetting = regexp.MustCompile(`^(>? *(?:- \w*(?:api_key|set_env)|[\w-]*(?:api-key|set-env)|AIDER_\w*(?:API_KEY|SET_ENV)): +)\S(?:.*\S)?`)
)

func withoutKeys(text string) string {
	var out strings.Builder
	for _, b := range splitBlocks(text, 1) {
		if b.kind != noticeBlock || !strings.Contains(b.source, "api") && !strings.Contains(b.source, "set") && !strings.Contains(b.source, "AIDER_") {
			out.WriteString(b.source)
			continue
		}
		for line := range strings.Lines(b.source) {
			out.WriteString(keySetting.ReplaceAllString(keyOption.ReplaceAllString(line, "$1[masked]"), "$1[masked]"))
		}
	}
	return out.String()
}
