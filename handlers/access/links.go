package access

import (
	"crypto/rand"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"turnlog/search/userfile"
)

// LinkTTL is how long an unused sign-in link works.
const LinkTTL = 15 * time.Minute

const linkVersion = 1

// link is the file of an unused sign-in link. Being a file, it can be made
// with no server running, and only one request can succeed in removing it.
type link struct {
	Version int       `json:"version"`
	Expires time.Time `json:"expires"`
}

// NewLink returns an address below base that signs one browser in.
func (k *Keys) NewLink(base string) (string, error) {
	k.dropExpiredLinks()
	code := rand.Text()
	file, err := k.linkFile(code)
	if err != nil {
		return "", err
	}
	if err := userfile.Write(file, link{Version: linkVersion, Expires: time.Now().Add(LinkTTL)}); err != nil {
		return "", fmt.Errorf("no sign-in link could be made: %w", err)
	}
	return base + signInPath + "?code=" + code, nil
}

// redeem reports whether a link's code is good, and uses it up.
func (k *Keys) redeem(code string) bool {
	file, err := k.linkFile(code)
	return err == nil && time.Now().Before(expiry(file)) && os.Remove(file) == nil
}

func (k *Keys) linkDir() string { return filepath.Join(k.dir, "sign-in") }

// linkFile has a name that does not give the code away.
func (k *Keys) linkFile(code string) (string, error) {
	name, err := k.sign("link", code)
	return filepath.Join(k.linkDir(), name+".json"), err
}

// expiry is the zero time for a link that is missing or damaged.
func expiry(file string) time.Time {
	var l link
	if userfile.Read(file, linkVersion, &l) != nil {
		return time.Time{}
	}
	return l.Expires
}

func (k *Keys) dropExpiredLinks() {
	entries, _ := os.ReadDir(k.linkDir())
	for _, entry := range entries {
		file := filepath.Join(k.linkDir(), entry.Name())
		if filepath.Ext(file) == ".json" && time.Now().After(expiry(file)) {
			os.Remove(file)
		}
	}
}
