package agents_test

import (
	"testing"

	"turnlog/parse/agents"
)

func TestPlansAndMemoriesAreAnAgentsOwnFiles(t *testing.T) {
	for path, want := range map[string]bool{
		"/home/dev/.claude/plans/quiet-otter.md":                                               true,
		`C:\Users\dev\.claude-work\projects\C--shop\memory\MEMORY.md`:                          true,
		".claude/agent-memory-local/reviewer/MEMORY.md":                                        true,
		"/private/tmp/claude-501/-home-dev-shop/0b1c/scratchpad/try.py":                        true,
		"~/.codex/memories/MEMORY.md":                                                          true,
		"/home/dev/.gemini/tmp/shop/0b1c/plans/cart.md":                                        true,
		"/home/dev/.gemini/GEMINI.md":                                                          true,
		"/home/dev/.copilot/session-state/0b1c/plan.md":                                        true,
		"/home/dev/.cursor/plans/cart.plan.md":                                                 true,
		".opencode/plans/cart.md":                                                              true,
		"/home/dev/.config/Code/User/globalStorage/GitHub.copilot-chat/memory-tool/memories/a": true,
		"/home/dev/.cline/data/tasks/17/focus_chain_taskid_17.md":                              true,

		"docs/plans/cart.md": false, "CLAUDE.md": false, "GEMINI.md": false, ".claude/settings.json": false, ".claude/skills/plans/SKILL.md": false,
		"/home/dev/.claude/worktrees/shop/memory/pool.go": false, "/home/dev/.codex/worktrees/1/shop/cart.js": false, "src/memory/pool.go": false, "": false,
	} {
		if got := agents.IsOwnFile(path); got != want {
			t.Errorf("%s: got %v", path, got)
		}
	}
}
