package aider

import (
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"

	"turnlog/parse"
)

var tokenCount = regexp.MustCompile(`(\d[\d.,]*)(k?) (sent|prompt tokens|cache write|cache hit|received|completion tokens)`)

// addCount takes the cache's parts out of what was sent only where they fit, since that depends on the provider.
func (r *reader) addCount(notice block) {
	usage := &parse.Usage{}
	for _, match := range tokenCount.FindAllStringSubmatch(notice.text, -1) {
		number, err := strconv.ParseFloat(strings.ReplaceAll(match[1], ",", ""), 64)
		if match[2] == "k" {
			number *= 1000
		}
		if err != nil || number > math.MaxInt32 {
			continue
		}
		switch count := new(int64(math.Round(number))); match[3] {
		case "sent", "prompt tokens":
			usage.Input = count
		case "cache write":
			usage.CacheWrite = count
		case "cache hit":
			usage.Cached = count
		default:
			usage.Output = count
		}
	}
	for _, part := range []*int64{usage.CacheWrite, usage.Cached} {
		if part != nil && usage.Input != nil && *part <= *usage.Input {
			usage.Input = parse.SubtractCount(usage.Input, part)
		}
	}
	item := notice.Item(parse.TokenCount, "")
	item.Usage, item.Model, item.ResponseID = usage, r.currentModel(), fmt.Sprint(r.fingerprint(r.reply), "/", r.b.Len())
	r.b.Add(item)
}
