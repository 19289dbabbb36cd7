package mask

import (
	"iter"
	"maps"
	"strings"
	"sync"
)

func wordSet(words string) map[string]bool {
	set := map[string]bool{}
	for word := range strings.FieldsSeq(words) {
		set[word] = true
	}
	return set
}

// wordsOf yields the words of a name in snake, kebab or camel case, or of a
// label, in lower case. Digits belong to the word before them.
func wordsOf(name string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for i := 0; i < len(name); {
			if !alphanumeric[name[i]] {
				i++
				continue
			}
			start := i
			for i++; i < len(name) && alphanumeric[name[i]]; i++ {
				if upper[name[i]] && (lower[name[i-1]] || i+1 < len(name) && lower[name[i+1]]) {
					break
				}
			}
			if !yield(strings.ToLower(name[start:i])) {
				return
			}
		}
	}
}

func firstWord(name string) string {
	for word := range wordsOf(name) {
		return word
	}
	return ""
}

func lastWord(name string) (last string) {
	for word := range wordsOf(name) {
		last = word
	}
	return last
}

func hasWord(name string, set map[string]bool) bool {
	for word := range wordsOf(name) {
		if set[word] {
			return true
		}
	}
	return false
}

// stemSet holds the first three letters of some words. It lets a name that has
// none of those words be passed over without being split.
type stemSet [1 << 15]bool

func (set *stemSet) add(word string) { set[stemAt(word, 0)] = true }

func stemAt(text string, i int) int {
	return int(text[i]&31)<<10 | int(text[i+1]&31)<<5 | int(text[i+2]&31)
}

func (set *stemSet) occursIn(name string) bool {
	for i := 0; i+3 <= len(name); i++ {
		if set[stemAt(name, i)] {
			return true
		}
	}
	return false
}

// isCommonText reports whether a text has only words that programmers use all
// day. Such a text is masked where its place says that it is a password, but
// not on a mere hint, and not where it is repeated.
func isCommonText(text string) bool {
	if len(text) > maxName {
		return false
	}
	for word := range wordsOf(text) {
		if !isCommonWord(word) {
			return false
		}
	}
	return !symbol.any(text) && isASCII(text)
}

func isCommonWord(word string) bool {
	if digit.any(word) {
		return isTechnicalWord(word) || isListed(word)
	}
	if len(word) <= 2 {
		return true
	}
	for _, ending := range []string{"", "s", "es", "d", "ed", "ing", "r", "er", "ly"} {
		if stem, found := strings.CutSuffix(word, ending); found && (isListed(stem) || ending == "ing" && isListed(stem+"e")) {
			return true
		}
	}
	return false
}

// listedWords holds the words of all the larger lists. It is made at the first need, since most commands mask nothing.
var listedWords = sync.OnceValue(func() map[string]bool {
	all := wordSet(commonWords)
	for _, set := range []map[string]bool{stopWords, describingWords, placeholders, typeWords, programs} {
		maps.Copy(all, set)
	}
	for word := range secretWords {
		all[word] = true
	}
	return all
})

func isListed(word string) bool { return listedWords()[word] }

// numberedStems are the words that a number follows in the names of types, encodings and algorithms.
var numberedStems = wordSet(`int uint bigint biguint float complex char bytes vec utf base sha md crc aes rsa ed curve secp oauth auth argon pbkdf pkcs
	http ipv tls hs rs es ps chacha poly blake win boto fido bip web erc iso rfc sqlite psycopg python route log latin socks`)

var numberedWords = wordSet("128 256 384 512 u8 u16 u32 u64 u128 u256 i8 i16 i32 i64 i128 f32 f64 b32 b64 h256 x509 x25519 p256 p384 p521 v1 v2 v3 v4 s3 ec2 k8s i18n e2e 2fa secp256k1 neo4j")

// isTechnicalWord reports whether the digits in a word are part of a term, as in uint8 or sha256.
func isTechnicalWord(word string) bool {
	start, end := strings.IndexAny(word, digits), strings.LastIndexAny(word, digits)+1
	if start < 0 || numberedWords[word] {
		return start >= 0
	}
	number, rest := word[start:end], word[end:]
	isTerm := numberedWords[word[:end]] && start > 0 && end >= 3 || numberedStems[word[:start]] && digit.all(number) && !strings.HasPrefix(number, "123")
	return isTerm && (len(rest) <= 2 || isListed(rest))
}

var stopWords = wordSet(`a an the of to for is are was were be been being must should can cannot could will would may if or and but not with without in on at
	from by as it its this that these those when where which what who how than then use used uses via see e.g. i.e. you your we do does only also`)

// typeWords end the names of types.
var typeWords = wordSet(`string str text bytes byte buffer array list map set slice vec option optional int integer long number bool boolean char object any
	type like data info ref source provider store manager handler service config settings pair material value field input hash kind model schema result
	context reader writer stream node mapping dict callable`)

const commonWords = `
	about above absent accept access account action active actual add address admin administrator after again agent all allow already always anonymous another
	api app append application apply argument ascii ask assert async automatic available await back backend backup bad bar base basic baz bcrypt before begin below best
	between bind blank block body both branch broken browser bug build cache call case change changeit changeme check choose class clean clear cli click client
	close cloud cluster code column command comment commit common company compare complete component configure confirm connect connection console constant
	container content control copy correct create current custom customer database debug decode decrypt define delete demo deny deploy design detail dev develop
	development differ different direct disable display document done down dummy each early edit elastic else email encode encrypt end engine enter entry
	environment equal event every exact example exist expect explicit export external fail failure fake fallback fetch filter final find fine first fix flow foo
	foobar force forgot form forward found fresh front full generate generic get github gitlab give global gone good google grafana group guest handle hardcode
	have hello help here hex hide home identical identifier identity ignore image implicit import include incorrect initial inline insecure insert install instance
	internal invalid issue item job json just keep keychain keycloak keyring keyword known large last later leak left legacy less line link literal live load local
	localhost lock lost main make manage mandatory manual mariadb master match maximum memory migration minimum minio mismatch miss mock module mongodb more move
	native necessary need network never new next normal nothing now okay old once one open operator oracle order original other out output over override own package
	page parameter parse part pending persist personal placeholder plain plaintext platform please postgres postgresql present previous primary print private
	process prod production profile project proper protect provide proxy public query queue rabbitmq random raw ready real record recovery redis refresh register
	reject release reload remote remove replace replica report repository request require resolve resource response restart return reuse revoke right root rotate
	route run runtime safe same sample sandbox save search second secure select send sensitive sent separate server setup share shell short shown sign simple single
	skip small some something special stable stage stale standard start static step still stop storage strong stub submit success super support sure switch sync
	system table task team temp temporary test there too tool try two ubuntu uint under unique unit unsafe unused update upload valid validate variable vault verify
	view visible wait weak web well while window work worker world write written wrong yet`
