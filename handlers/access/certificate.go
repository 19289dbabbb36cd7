package access

import (
	"crypto/tls"
	"os"
	"sync"
	"time"
)

// certificate is a pair of PEM files, which are read again once they are renewed.
type certificate struct {
	certFile, keyFile string

	mu       sync.Mutex
	loaded   *tls.Certificate
	loadedAt [2]time.Time // when the files had last changed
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
	changed := [2]time.Time{modified(c.certFile), modified(c.keyFile)}
	if c.loaded != nil && changed == c.loadedAt {
		return c.loaded, nil
	}
	// Halfway through a renewal the files do not match, and the old pair serves on.
	pair, err := tls.LoadX509KeyPair(c.certFile, c.keyFile)
	if err == nil {
		c.loaded, c.loadedAt = &pair, changed
	} else if c.loaded == nil {
		return nil, err
	}
	return c.loaded, nil
}

func modified(file string) time.Time {
	info, err := os.Stat(file)
	if err != nil {
		return time.Time{}
	}
	return info.ModTime()
}
