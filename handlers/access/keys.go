package access

import (
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"crypto/subtle"
	"encoding/base64"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"

	"turnlog/search/userfile"
)

const credentialsVersion = 1

// credentials is the content of credentials.json.
type credentials struct {
	Version int    `json:"version"`
	Token   string `json:"token"`
	Secret  string `json:"secret"` // signs cookies, and never leaves the file
}

func (c credentials) complete() bool { return c.Token != "" && c.Secret != "" }

// Keys are a user's credentials, which all of their turnlog processes share.
// They are made on first use. A change to the file takes effect at once, so
// deleting it signs everyone out.
type Keys struct {
	dir string

	mu       sync.Mutex
	loaded   credentials
	loadedAs os.FileInfo
}

// NewKeys returns the Keys that are kept in a folder.
func NewKeys(dir string) *Keys { return &Keys{dir: dir} }

// Token returns the bearer token.
func (k *Keys) Token() (string, error) {
	c, err := k.current()
	return c.Token, err
}

func (k *Keys) isToken(text string) bool {
	token, err := k.Token()
	return err == nil && same(text, token)
}

// sign returns a value that only a holder of the Keys can make from these words.
// The first word is its purpose, so that it is good for no other.
func (k *Keys) sign(words ...string) (string, error) {
	c, err := k.current()
	if err != nil {
		return "", err
	}
	mac := hmac.New(sha256.New, []byte(c.Secret))
	fmt.Fprintf(mac, "%q", words)
	return base64.RawURLEncoding.EncodeToString(mac.Sum(nil)), nil
}

func (k *Keys) verify(signature string, words ...string) bool {
	right, err := k.sign(words...)
	return err == nil && same(signature, right)
}

func same(a, b string) bool { return subtle.ConstantTimeCompare([]byte(a), []byte(b)) == 1 }

func (k *Keys) file() string { return filepath.Join(k.dir, "credentials.json") }

func (k *Keys) current() (credentials, error) {
	k.mu.Lock()
	defer k.mu.Unlock()
	info, _ := os.Stat(k.file())
	if was := k.loadedAs; info != nil && was != nil && os.SameFile(info, was) && info.ModTime().Equal(was.ModTime()) {
		return k.loaded, nil
	}
	c, err := k.read()
	if err == nil && !c.complete() {
		c, err = k.renew(func(*credentials) {})
	}
	if err != nil {
		return credentials{}, fmt.Errorf("the credentials cannot be used: %w", err)
	}
	k.loaded, k.loadedAs = c, info
	return c, nil
}

func (k *Keys) read() (credentials, error) {
	var c credentials
	err := userfile.Read(k.file(), credentialsVersion, &c)
	c.Token = strings.TrimSpace(c.Token)
	return c, err
}

// SignOutAll ends every browser's sign-in, and every unused sign-in link.
func (k *Keys) SignOutAll() error {
	_, err := k.renew(func(c *credentials) { c.Secret = "" })
	return err
}

// RotateToken replaces the token. It signs out every browser too, since the old
// token may have signed one in.
func (k *Keys) RotateToken() error {
	_, err := k.renew(func(c *credentials) { c.Token, c.Secret = "", "" })
	return err
}

// renew lets reset clear some values, and generates those that are then empty. It takes a lock,
// so that processes which start together end up with the same credentials.
func (k *Keys) renew(reset func(*credentials)) (credentials, error) {
	unlock, err := userfile.Lock(k.file())
	if err != nil {
		return credentials{}, err
	}
	defer unlock()
	c, err := k.read()
	if reset(&c); err != nil || c.complete() {
		return c, err
	}
	c.Version = credentialsVersion
	if c.Token == "" {
		c.Token = rand.Text()
	}
	if c.Secret == "" {
		c.Secret = rand.Text()
	}
	return c, userfile.Write(k.file(), c)
}
