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
	m.label = display.Capitalized(place) + how + ":\n"
	if strings.TrimSpace(m.text) == "" {
		m.text, m.rank = "(an image or attachment)", 0
	}
	return m
}

func (b brief) asked(question string) string { return "“" + b.name(question, 160) + "”" }

// laterWords keeps the last two messages first, and then corrections.
func (b brief) laterWords() func(int) string {
	const fewLines, latest = 330, 2
	var all []message
	for i, said := range b.Said[min(1, len(b.Said)):] {
		if all = append(all, b.message(said)); i >= len(b.Said)-1-latest {
			all[i].rank = 4
		}
	}
	return fitMessages(all, fewLines)
}

// earlierReplies hold what a discussion found, and what short prompts such as "the second one" refer to.
func (b brief) earlierReplies() func(int) string {
	const paragraph = 600
	replies := b.Replies
	if b.Reply != nil {
		replies = replies[:len(replies)-1]
	}
	var all []message
	for _, reply := range replies[max(0, len(replies)-b.MaxBytes/leastQuote):] { // more could never fit
		all = append(all, message{label: display.Capitalized(b.place(reply.Session, reply.Turn)) + ":\n", text: b.Mask(reply.Text)})
	}
	return fitMessages(all, paragraph)
}

// fitMessages gives every message if each can have least bytes. Otherwise it keeps them by rank, and of equals the later.
func fitMessages(all []message, least int) func(int) string {
	wants := make([]int, len(all))
	for i := range all {
		wants[i] = len(all[i].write(MaxBriefBytes))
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
			if needed := min(wants[i], len(all[i].label)+least, room); needed <= spare {
				kept, spare = append(kept, i), spare-needed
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
