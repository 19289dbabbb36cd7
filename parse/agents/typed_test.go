package agents_test

import (
	"testing"

	"turnlog/parse"
	"turnlog/parse/agents"
	"turnlog/parse/agents/agentstest"
	"turnlog/parse/parsetest"
)

func TestAPromptKeepsEveryCharacter(t *testing.T) {
	const typed = "\n\n    if x:\n\n\t\ty = 1  \n \n"
	agentstest.Each(t, func(t *testing.T, agent agentstest.Agent) {
		src := &parse.Source{Path: agent.Write(t, t.TempDir(), agentstest.Conversation{ID: someID, Turns: []agentstest.Turn{{At: agentstest.Start, Prompt: typed}}})}
		if agents.DatabaseAt(src.Path) != nil {
			src.Key = agent.SessionID(someID)
		}
		session, err := agents.ReadNamed(src)
		must(t, err)
		parsetest.Equal(t, "prompts", parsetest.Contents(session, parse.User), []string{typed})
	})
}
