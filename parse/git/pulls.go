package git

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"turnlog/parse/shell"
)

// PullRequest is one that was opened. GitLab's merge requests are among them.
type PullRequest struct{ URL, Title string }

// pullPattern matches the page of a pull request on GitHub, GitLab, Gitea, Bitbucket or Azure DevOps, under any host name.
const pullPattern = `https?://[\w.:-]+(?:/[\w.%~+-]+)+?/(?:pulls?|merge_requests|pull-requests|pullrequest)/(\d{1,9})\b`

var (
	pullAddress = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pullPattern) })
	pullInJSON  = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`"(?:html_url|web_url|webUrl|url|href)\\?":\s*\\?"(` + pullPattern + `)\\?"`)
	})
)

// PullAddress finds the address of a pull request at the start of text. It returns
// that without what may follow, such as "/files", and its number. That is 0 if there is none.
func PullAddress(text string) (url string, number int) {
	if !strings.HasPrefix(text, "http") {
		return "", 0
	}
	match := pullAddress().FindStringSubmatch(text)
	if match == nil || !strings.HasPrefix(text, match[0]) {
		return "", 0
	}
	number, _ = strconv.Atoi(match[1])
	return match[0], number
}

// OpensPull reports whether a command asks for a new pull request.
func OpensPull(c shell.Command) bool {
	if !slices.Contains([]string{"gh", "glab", "tea", "hub", "git"}, c.Program) || c.Has("--help", "--dry-run", "--web") {
		return false
	}
	words := append(c.Operands("-R", "--repo", "-X", "--method", "-H"), "", "")
	switch method := strings.ToUpper(c.Value("-X", "--method")); {
	case c.Program == "git":
		return c.Has("merge_request.create", "-omerge_request.create") || c.Value("--push-option") == "merge_request.create"
	case words[0] == "api":
		posts := method == "POST" || method == "" && c.Has("-f", "-F", "--field", "--raw-field", "--input")
		return posts && (strings.HasSuffix(words[1], "/pulls") || strings.HasSuffix(words[1], "/merge_requests"))
	}
	return words[0] == "pull-request" || slices.Contains([]string{"pr", "mr", "pulls"}, words[0]) && (words[1] == "create" || words[1] == "new")
}

// PullsOpened returns the pull requests that a line opened.
func PullsOpened(commands []shell.Command, output string) (pulls []PullRequest) {
	var openers []shell.Command
	printsBefore := false
	for _, c := range commands {
		// These print the address of a pull request that exists.
		prints := (c.Program == "gh" || c.Program == "glab") && c.Has("view", "list", "edit", "api") || c.PrintsFile() && !c.Captured
		switch {
		case OpensPull(c) && c.Joined != shell.Or:
			openers = append(openers, c)
		case OpensPull(c) && !printsBefore:
			openers = append(openers, c)
		case OpensPull(c), prints && c.Joined == shell.Or:
			return nil // either may have printed the address
		case prints && len(openers) == 0:
			printsBefore = true
		}
	}
	if len(openers) == 0 || containsAny(output, "create failed", "already exists") && len(openers) == 1 && !openers[0].Repeated {
		return nil
	}
	urls := printedPulls(output)
	if extra := len(urls) - len(openers); extra > 0 && printsBefore {
		urls = urls[extra:]
	} else if extra > 0 && !openers[0].Repeated {
		urls = urls[:len(openers)]
	}
	for i, url := range urls {
		if pulls = append(pulls, PullRequest{URL: url}); len(urls) == len(openers) {
			if title := firstLine(openers[i].Value("--title", "-t")); !strings.Contains(title, "$") {
				pulls[i].Title = title
			}
		}
	}
	return pulls
}

// printedPulls returns the addresses that are a JSON answer's own, or else those that
// stand alone on a line, or else those that end one. Others are mentions, as in a description.
func printedPulls(output string) []string {
	var inJSON, alone, atEnd []string
	add := func(urls *[]string, url string) {
		if len(*urls) < maxWaiting && !slices.Contains(*urls, url) && !containsAny(url, "://api.", "/api/") {
			*urls = append(*urls, url)
		}
	}
	previous := ""
	for line := range strings.Lines(output) {
		line = strings.TrimSpace(line)
		if start := strings.LastIndex(line, "http"); start >= 0 && !strings.Contains(previous+line, "already exists") {
			for _, match := range pullInJSON().FindAllStringSubmatch(line, maxWaiting) {
				add(&inJSON, match[1])
			}
			if url, _ := PullAddress(line[start:]); url == line {
				add(&alone, url)
			} else if url != "" && url == strings.TrimRight(line[start:], `.)"`) {
				add(&atEnd, url)
			}
		}
		previous = line
	}
	for _, urls := range [][]string{inJSON, alone} {
		if len(urls) > 0 {
			return urls
		}
	}
	return atEnd
}

// IsPullTool reports whether a tool's name says that it opens a pull request, as an MCP server's create_pull_request does.
func IsPullTool(name string) bool {
	if !containsAny(name, "reate", "open") {
		return false
	}
	name = strings.ToLower(strings.NewReplacer("_", "", "-", "", " ", "").Replace(name))
	return slices.ContainsFunc([]string{"createpullrequest", "createapullrequest", "pullrequestcreate", "createmergerequest", "openpullrequest", "createpr"},
		func(ending string) bool { return strings.HasSuffix(name, ending) })
}

// PullOfTool returns the pull request in the answer of such a tool, which was given this title.
func PullOfTool(title, output string) []PullRequest {
	if urls := printedPulls(output); len(urls) > 0 {
		return []PullRequest{{urls[0], firstLine(title)}}
	}
	return nil
}
