package userfile

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"unsafe"

	"golang.org/x/sys/windows"
)

// otherAccounts lists who may open a path, besides this user and the system itself.
func otherAccounts(t *testing.T, path string) (others []string) {
	t.Helper()
	user, userErr := windows.GetCurrentProcessToken().GetTokenUser()
	descriptor, err := windows.GetNamedSecurityInfo(extendedPath(path), windows.SE_FILE_OBJECT, windows.DACL_SECURITY_INFORMATION)
	if err != nil || userErr != nil {
		t.Fatal(err, userErr)
	}
	list, _, err := descriptor.DACL()
	if err != nil || list == nil {
		t.Fatalf("%s has no access list: %v", path, err)
	}
	for i := range uint32(list.AceCount) {
		var entry *windows.ACCESS_ALLOWED_ACE
		if err := windows.GetAce(list, i, &entry); err != nil {
			t.Fatal(err)
		}
		if account := (*windows.SID)(unsafe.Pointer(&entry.SidStart)); !account.Equals(user.User.Sid) && !account.IsWellKnown(windows.WinLocalSystemSid) {
			others = append(others, account.String())
		}
	}
	return others
}

func TestWhatIsCreatedInAnOpenFolderIsPrivate(t *testing.T) {
	open := t.TempDir()
	everyone, _ := windows.SecurityDescriptorFromString("D:(A;OICI;FA;;;WD)")
	list, _, _ := everyone.DACL()
	if err := windows.SetNamedSecurityInfo(open, windows.SE_FILE_OBJECT, windows.DACL_SECURITY_INFORMATION, nil, nil, list, nil); err != nil {
		t.Fatal(err)
	}
	plain, long := filepath.Join(open, "plain"), filepath.Join(open, strings.Repeat("a", 150), strings.Repeat("b", 150))
	for _, err := range []error{
		os.Mkdir(plain, 0o700), MkdirAll(open), MkdirAll(filepath.Join(open, "cache", "index")), MkdirAll(long),
		Write(filepath.Join(open, "credentials.json"), 1), Write(filepath.Join(open, "shares", "a.json"), 1),
	} {
		if err != nil {
			t.Fatal(err)
		}
	}
	for _, path := range []string{open, plain} {
		if len(otherAccounts(t, path)) == 0 {
			t.Errorf("%s is private, so this test shows nothing", path)
		}
	}
	for _, name := range []string{"cache", "cache/index", "credentials.json", "shares", "shares/a.json", long[len(open):]} {
		if others := otherAccounts(t, filepath.Join(open, name)); len(others) > 0 {
			t.Errorf("%s is open to %v", name, others)
		}
	}
	if MkdirAll(filepath.Join(open, "credentials.json", "below")) == nil {
		t.Error("a folder was made below a file")
	}
}
