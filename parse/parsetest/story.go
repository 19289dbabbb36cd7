package parsetest

import "turnlog/parse"

// Story lists what a reader sees by default, one line for each item.
func Story(s *parse.Session) []string {
	var told []string
	for _, turn := range s.Turns {
		for _, item := range turn.Items {
			kind, text := string(item.Type), item.Content
			switch {
			case item.Notice:
				kind = "[" + item.Name + "]"
			case item.Type == parse.Meta || item.Type == parse.TokenCount:
				continue
			case item.Type == parse.ToolCall:
				text = item.Name
			case item.Origin != "":
				kind = string(item.Origin)
			}
			if item.ParentCallID != "" {
				kind = item.ParentCallID + "/" + kind
			}
			told = append(told, kind+": "+text)
		}
	}
	return told
}
