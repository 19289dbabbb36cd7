package mask

import (
	"reflect"

	"turnlog/parse"
)

// rewriteTexts passes every text in a *parse.Session, *parse.Turn or *parse.Item
// through change. It goes by reflection, so that a field added to the model
// cannot be forgotten, and it copies what it changes, which may be shared.
func rewriteTexts(part any, change func(string) string) {
	v := reflect.ValueOf(part).Elem()
	v.Set(rewrittenOrSame(v, change))
}

// textsOf lists the texts that rewriteTexts would pass on.
func textsOf(part any) (texts []string) {
	rewritten(reflect.ValueOf(part).Elem(), func(text string) string {
		texts = append(texts, text)
		return text
	})
	return texts
}

// rewritten returns a copy of v with its texts changed, or the zero Value if none changes.
func rewritten(v reflect.Value, change func(string) string) (copied reflect.Value) {
	switch v.Kind() {
	case reflect.String:
		if v.Len() > 0 && v.Type() == reflect.TypeFor[string]() { // others are the model's own constants
			if text := change(v.String()); text != v.String() {
				return reflect.ValueOf(text)
			}
		}
	case reflect.Struct:
		isImage := v.Type() == reflect.TypeFor[parse.Image]() // whose data is no text
		for i := range v.NumField() {
			if !v.Field(i).CanInterface() || isImage && v.Type().Field(i).Name != "MediaType" {
				continue
			}
			if field := rewritten(v.Field(i), change); field.IsValid() {
				if !copied.IsValid() {
					copied = copyOf(v)
				}
				copied.Field(i).Set(field)
			}
		}
	case reflect.Pointer:
		if target := rewritten(v.Elem(), change); target.IsValid() {
			return copyOf(target).Addr()
		}
	case reflect.Slice:
		for i := range v.Len() {
			if element := rewritten(v.Index(i), change); element.IsValid() {
				if !copied.IsValid() {
					copied = reflect.AppendSlice(reflect.Zero(v.Type()), v)
				}
				copied.Index(i).Set(element)
			}
		}
	case reflect.Map:
		if v.Len() > 0 { // maps are few and small, so each is copied
			copied = reflect.MakeMap(v.Type())
			for key, element := range v.Seq2() {
				copied.SetMapIndex(rewrittenOrSame(key, change), rewrittenOrSame(element, change))
			}
		}
	}
	return copied
}

func rewrittenOrSame(v reflect.Value, change func(string) string) reflect.Value {
	if changed := rewritten(v, change); changed.IsValid() {
		return changed
	}
	return v
}

func copyOf(v reflect.Value) reflect.Value {
	copied := reflect.New(v.Type()).Elem()
	copied.Set(v)
	return copied
}
