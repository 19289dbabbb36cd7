package access

import (
	"crypto/tls"
	"sync"

	"turnlog/search/filestate"
)

// certificate is a pair of PEM files, which are read again once they are renewed.
type certificate struct {
	certFile, keyFile string

	mu       sync.Mutex
	loaded   *tls.Certificate
	loadedAs [2]filestate.Fingerprint // of the two files
}

// TLSConfig serves the certificate in these files.
func TLSConfig(certFile, keyFile string) (*tls.Config, error) {
	c := &certificate{certFile: certFile, keyFile: keyFile}
	if _, err := c.get(nil); err != nil {
		return nil, err
	}
	return &tls.Config{GetCertificate: c.get, NextProtos: []string{"h2", "http/1.1"}}, nil
}

func (c *certificate) get(*tls.ClientHelloInfo) (*tls.Certificate, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	now := [2]filestate.Fingerprint{filestate.Stat(c.certFile), filestate.Stat(c.keyFile)}
	if c.loaded != nil && now == c.loadedAs {
		return c.loaded, nil
	}
	// Halfway through a renewal the files do not match, and the old pair serves on.
	pair, err := tls.LoadX509KeyPair(c.certFile, c.keyFile)
	if err == nil {
		c.loaded, c.loadedAs = &pair, now
	} else if c.loaded == nil {
		return nil, err
	}
	return c.loaded, nil
}
