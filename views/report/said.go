package report

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"turnlog/search/summary"
	"turnlog/views/display"
)

func (b brief) goal() func(int) string {
	if len(b.Said) == 0 {
		return func(int) string { return "" }
	}
	return b.message(b.Said[0]).write
}

// message is something that the person said, masked.
type message struct {
	label, text string
	rank        int // the lowest are left out first
}

func (m message) write(room int) string {
	if quoted := quoteEnds(m.text, room-len(m.label), 0.35); quoted != "" {
		return m.label + quoted
	}
	return ""
}

// corrective matches the English words with which people set a rule or put the agent right. Messages in other languages go by their kind and age.
var corrective = regexp.MustCompile(`(?i)^(no|nope|wait|stop|but|hmm+)\b|\b(don['’]?t|do not|never|always|instead|rather|actually|wrong|incorrect|revert|undo|shouldn['’]?t|should not|must|prefer|only|avoid|make sure)\b`)

// shortPrompt is the length below which a prompt, such as "yes" or "the second one", may need the question that it answers.
const shortPrompt = 60

func (b brief) message(said summary.Said) message {
	m := message{text: b.Mask(said.Text), rank: 3}
	place, how := b.place(said.Session, said.Turn), ""
	switch said.Kind {
	case summary.Interruption:
		how = ", stopping the agent"
	case summary.Refusal:
		how = ", refusing a plan"
	case summary.Approval:
		how = ", approving a plan"
	case summary.Answer:
		how, m.rank = ", asked "+b.asked(said.Question), 2
	default:
		if m.rank = 1; len(m.text) < shortPrompt {
			m.rank = 0
			if question := display.LastQuestion(b.Mask(said.Question)); question != "" {
				how = ", asked " + b.asked(question)
			}
		}
		if corrective.MatchString(m.text[:min(len(m.text), 1000)]) {
			m.rank = 3
		}
	}
	m.label = strings.ToUpper(place[:1]) + place[1:] + how + ":\n"
	if strings.TrimSpace(m.text) == "" {
		m.text, m.rank = "(an image or attachment)", 0
	}
	return m
}

func (b brief) asked(question string) string { return "“" + b.name(question, 160) + "”" }

// laterWords gives all that the person said after the goal, if each gets a few lines. Otherwise
// it keeps the last two messages, then corrections, and of equals the later.
func (b brief) laterWords() func(int) string {
	const fewLines, latest = 330, 2
	var all []message
	for _, said := range b.Said[min(1, len(b.Said)):] {
		all = append(all, b.message(said))
	}
	wants := make([]int, len(all))
	for i := range all {
		if wants[i] = len(all[i].write(MaxBriefBytes)); i >= len(all)-latest {
			all[i].rank = 4
		}
	}
	byRank := sortedIndexes(len(all), func(x, y int) int {
		if all[x].rank != all[y].rank {
			return all[y].rank - all[x].rank
		}
		return y - x
	})
	return func(room int) string {
		omitted := func(n int) string { return fmt.Sprintf("(%s left out)\n", display.Count(n, "more message")) }
		if len(all) > 1 {
			room -= len(omitted(len(all)))
		}
		var kept, keptWants, weights []int
		spare := room
		for _, i := range byRank {
			if least := min(wants[i], len(all[i].label)+fewLines, room); least <= spare {
				kept, spare = append(kept, i), spare-least
			}
		}
		slices.Sort(kept)
		for _, i := range kept {
			keptWants, weights = append(keptWants, wants[i]), append(weights, 1)
		}
		var out strings.Builder
		shown := 0
		for n, share := range divide(room, keptWants, weights) {
			if text := all[kept[n]].write(share); text != "" {
				out.WriteString(text)
				shown++
			}
		}
		if shown > 0 && shown < len(all) {
			out.WriteString(omitted(len(all) - shown))
		}
		return out.String()
	}
}
