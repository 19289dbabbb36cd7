package mask

import (
	"testing"

	"turnlog/parse"
)

func TestShortenHomes(t *testing.T) {
	for _, c := range []struct{ cwd, text, want string }{
		{"/home/ana/shop", "cd /home/ana/shop; ls /home/ana.", "cd ~/shop; ls ~."},
		{"/home/ana/shop", `{"out":"a\n/home/ana/x"}`, `{"out":"a\n~/x"}`},
		{"/home/ana/shop", "/home/ana/.claude/projects/-home-ana-shop/x", "~/.claude/projects/~-shop/x"},
		{"/home/ana/shop", "/home/anatole/x and \x1b[1m/Users/bo.lee/y", "~/x and \x1b[1m~/y"},
		{"/home/ana/shop", "GET /home/about, src/home/page/x.ts, https://example.com/Users/7/posts", "GET /home/about, src/home/page/x.ts, https://example.com/Users/7/posts"},
		{"/Users/ana", "file:///Users/ana/x -I/Users/bo/include", "file://~/x -I~/include"},
		{`C:\Users\Ana Lee\shop`, `c:\Users\Ana Lee\x "C:\\Users\\Ana Lee\\y" C:/Users/Ana Lee file:///c%3A/Users/Ana%20Lee/z`, `~\x "~\\y" ~ file:///~/z`},
		{"/srv", `D:\Users\bo\x /mnt/c/Users/bo/y`, `~\x ~/y`},
		{"/root/shop", "/root/.ssh, src/root/x, /rooted, my-root-dir", "~/.ssh, src/root/x, /rooted, my-root-dir"},
		{"/srv", "/data/people/ana/notes", "~/notes"},
	} {
		s := &parse.Session{Cwd: c.cwd, Title: c.text}
		if ShortenHomes(s, "/data/people/ana/"); s.Title != c.want {
			t.Errorf("in %s, %q became %q, want %q", c.cwd, c.text, s.Title, c.want)
		}
	}
}
