package cli

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strings"
	"time"

	"turnlog/handlers/download"
	"turnlog/handlers/instance"
	"turnlog/handlers/shares"
	"turnlog/search/catalog"
	"turnlog/views/display"
	"turnlog/views/export"
	"turnlog/views/transcript"
)

type shareCommand struct {
	Target  string `arg:"" optional:"" name:"id[/turn]" help:"A session's id or its link, with a turn or a range such as /3 or /3-7 to share only that."`
	Expires string `default:"7d" placeholder:"7d" help:"How long the link works: 30m, 12h, 7d, up to 365d."`
	Preview bool   `help:"Print the page that a guest would get, and make no link."`
	Seen    string `placeholder:"DIGEST" help:"Make the link only if the content is still what --preview printed."`
	List    bool   `help:"List the links that work."`
	JSON    bool   `help:"With --list, print JSON."`
	Revoke  string `placeholder:"ID|LINK" help:"End a link now, and delete its copy."`
	choiceFlags

	life  time.Duration
	token string // of the turn in a pasted link
}

func (shareCommand) Help() string {
	return `Whoever has the link can read a masked copy of those turns, as they are now, with no sign-in. Masking is by pattern and can miss a secret.

Examples:

	turnlog share 019eacb9-e83e-7a4c-823b-1612dd272d13/3 --preview > preview.html
	turnlog share 019eacb9-e83e-7a4c-823b-1612dd272d13/3 --expires 1d --no-thoughts
	turnlog share --list
	turnlog share --revoke 3f2a9c1d4e5b`
}

// sessionLink finds the id, the turn and the toggles in a pasted address.
var sessionLink = regexp.MustCompile(`^https?://[^/]+/s/([^?#]+)\??([^#]*)`)

func (c *shareCommand) Validate() (err error) {
	if c.List && c.Target+c.Revoke != "" || !c.List && (c.Target == "") == (c.Revoke == "") {
		return errors.New("give one of a session's id, --list and --revoke")
	}
	if match := sessionLink.FindStringSubmatch(c.Target); match != nil {
		// What the page hid stays hidden.
		params, badQuery := download.ParseQuery(match[2])
		page, badToggle := transcript.ReadOptions(params)
		if err := cmp.Or(badQuery, badToggle); err != nil {
			return fmt.Errorf("in the address, %w", err)
		}
		c.token = params.Get(catalog.AnchorParam)
		c.Target, c.Thoughts, c.Tools = match[1], cmp.Or(c.Thoughts, &page.Thoughts), cmp.Or(c.Tools, &page.Tools)
	}
	if id, turns, found := strings.Cut(c.Target, "/"); found {
		if c.Turns.Limited {
			return errors.New("name the turns after the id or with --turns, not both")
		}
		if c.Turns, err = export.ParseRange(turns); err != nil {
			return err
		}
		c.Target = id
	}
	c.life, err = shares.ParseExpiry(c.Expires)
	return err
}

func (c *shareCommand) Run(in *instance.Instance) error {
	store := shares.Open(in.Data)
	store.Sweep()
	switch {
	case c.List:
		return c.list(store)
	case c.Revoke == "":
		return c.create(in, store)
	}
	id, err := completeShareID(store, c.Revoke)
	if err != nil {
		return err
	}
	if err := store.Revoke(id); errors.Is(err, shares.ErrNoShare) {
		return fmt.Errorf("%w: `turnlog share --list` gives the ids", err)
	} else if err != nil {
		return instance.WithRemedy(err)
	}
	say("Revoked. That link no longer works.")
	return nil
}

// completeShareID returns the id that starts so. Anything else, such as a link, stays as it is.
func completeShareID(store *shares.Store, start string) (string, error) {
	all, _ := store.List() // revoking reports a folder that cannot be read
	var ids []string
	for _, share := range all {
		if strings.HasPrefix(share.ID, start) {
			ids = append(ids, share.ID)
		}
	}
	switch len(ids) {
	case 0:
		return start, nil
	case 1:
		return ids[0], nil
	}
	return "", fmt.Errorf("several shares' ids start with %q, so give more of one: %s", start, strings.Join(ids, ", "))
}

func (c *shareCommand) create(in *instance.Instance, store *shares.Store) error {
	params := c.params()
	params.Set("session", c.Target)
	params.Set(catalog.AnchorParam, c.token)
	var snapshot export.Snapshot
	where, err := askFor(in, "/api/snapshot?"+params.Encode(), &snapshot)
	switch {
	case err != nil:
		return err
	case c.Preview:
		defer say("%s To share exactly this, replace --preview with --seen %s.", export.MaskedNote(snapshot.Masked), snapshot.Digest())
		return printExport(func(w io.Writer) error { return transcript.WriteFile(w, &snapshot) })
	case c.Seen != "" && c.Seen != snapshot.Digest():
		return errors.New("this is not what was previewed, so no link was made: run --preview again")
	}
	path, share, err := store.Create(&snapshot, c.Target, c.life)
	if errors.Is(err, shares.ErrEmpty) {
		return fmt.Errorf("%w: choose other turns, or add --meta", err)
	} else if err != nil {
		return instance.WithRemedy(err)
	}
	if err := printLine(cmp.Or(where.TeamURL, where.URL()) + path); err != nil {
		store.Revoke(share.ID) // nobody will ever have it
		return err
	}
	say("It shows %s until %s. `turnlog share --revoke %s` ends it sooner.", share.Range().Words(), display.Timestamp(share.Expires), share.ID)
	say("%s", export.MaskedNote(snapshot.Masked))
	if !where.Running {
		say("turnlog is not running: the link opens once it is, at whichever address it then has.")
	} else if where.TeamURL == "" {
		say("Only this machine can reach turnlog. Send the file from `turnlog export --format html` instead, or start turnlog with --public-url.")
	}
	return nil
}

func (c *shareCommand) list(store *shares.Store) error {
	all, err := store.List()
	switch {
	case err != nil:
		return err
	case c.JSON:
		return printJSON(map[string]any{"shares": all})
	case len(all) == 0:
		say("Nothing is shared.")
	}
	out := newOutput()
	for _, share := range all {
		out.line("%s  %s", share.ID, display.Join(share.Title, share.Range().Words(), "until "+display.Timestamp(share.Expires)))
	}
	return out.finish()
}
