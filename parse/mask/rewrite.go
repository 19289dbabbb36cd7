package mask

import (
	"reflect"

	"turnlog/parse"
)

// rewriteTexts passes every text in a *parse.Session, *parse.Turn or *parse.Item
// through change. It goes by reflection, so that a field added to the model
// cannot be forgotten, and it copies slices and maps, which may be shared.
func rewriteTexts(part any, change func(string) string) {
	rewrite(reflect.ValueOf(part).Elem(), change)
}

func eachText(part any, visit func(string)) {
	original := reflect.ValueOf(part).Elem()
	scratch := reflect.New(original.Type()).Elem()
	scratch.Set(original)
	rewrite(scratch, func(text string) string {
		visit(text)
		return text
	})
}

func rewrite(v reflect.Value, change func(string) string) {
	if !v.CanSet() || v.IsZero() {
		return
	}
	switch v.Kind() {
	case reflect.String:
		if v.Type() == reflect.TypeFor[string]() { // others are the model's own constants
			v.SetString(change(v.String()))
		}
	case reflect.Struct:
		if image, ok := v.Addr().Interface().(*parse.Image); ok {
			image.MediaType = change(image.MediaType) // its data is no text
			return
		}
		for i := range v.NumField() {
			rewrite(v.Field(i), change)
		}
	case reflect.Pointer:
		v.Set(rewritten(v.Elem(), change).Addr())
	case reflect.Slice:
		v.Set(reflect.AppendSlice(reflect.MakeSlice(v.Type(), 0, v.Len()), v))
		for i := range v.Len() {
			rewrite(v.Index(i), change)
		}
	case reflect.Map:
		copied := reflect.MakeMap(v.Type())
		for key, element := range v.Seq2() {
			copied.SetMapIndex(rewritten(key, change), rewritten(element, change))
		}
		v.Set(copied)
	}
}

func rewritten(v reflect.Value, change func(string) string) reflect.Value {
	copied := reflect.New(v.Type()).Elem()
	copied.Set(v)
	rewrite(copied, change)
	return copied
}
