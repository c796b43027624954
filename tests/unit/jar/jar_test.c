#include "optimizer/jar/nested.h"
#include "tests/unit/jar/samples.h"
#include "tests/unit/jar/zip_builder.h"

#include <criterion/criterion.h>
#include <unistd.h>

static Arena arena;
static Error err;

static void finish(void)
{
    arena_destroy(&arena);
    temporary_remove();
}

TestSuite(jar, .fini = finish);

static const ZipItem items[] = {{"a/A.class", "first first first first", 0},
                                {"a/", "", 0},
                                {"b.txt", "second", 0},
                                {"c.txt", "third", 0}};

/* Frees `bytes`. */
static Jar *try_bytes(Buffer bytes)
{
    Jar *jar = jar_open(temporary_write("test.jar", bytes.data, bytes.size), &err);
    buffer_free(&bytes);
    return jar;
}

static Jar *open_bytes(Buffer bytes)
{
    Jar *jar = try_bytes(bytes);
    cr_assert_not_null(jar, "%s", err.message);
    return jar;
}

static const char *text_of(const Jar *jar, const char *name)
{
    const JarEntry *entry = jar_find(jar, name);
    cr_assert_not_null(entry, "no %s", name);
    const uint8_t *data = jar_read(&arena, jar, entry, &err);
    cr_assert_not_null(data, "%s", err.message);
    return (const char *)data;
}

static JarContent *no_contents(const Jar *jar)
{
    return ARENA_ARRAY(&arena, JarContent, jar->entry_count);
}

/* Frees the contents. */
static Buffer write_jar(const Jar *jar, JarContent *contents)
{
    Buffer out = {0};
    cr_assert(jar_write(jar, contents, &out, &err), "%s", err.message);
    for (size_t i = 0; i < jar->entry_count; i++)
        buffer_free(&contents[i].stored);
    return out;
}

static void assert_bytes(Buffer actual, const uint8_t *expected, size_t size, unsigned which)
{
    cr_assert_eq(actual.size, size, "case %u", which);
    cr_assert_eq(memcmp(actual.data, expected, size), 0, "case %u", which);
    buffer_free(&actual);
}

Test(jar, real_jars_come_back_byte_for_byte)
{
    for (int i = 0; i < DEBIAN_JAR_COUNT; i++) {
        Jar *jar = debian_jar_open(i);
        cr_assert_gt(jar->entry_count, 100);
        assert_bytes(write_jar(jar, no_contents(jar)), jar->bytes, jar->size, (unsigned)i);
        jar_close(jar);
    }
}

Test(jar, real_jars_survive_replacing_every_other_entry)
{
    for (int i = 0; i < DEBIAN_JAR_COUNT; i++) {
        Jar *jar = debian_jar_open(i);
        JarContent *contents = no_contents(jar);
        for (size_t j = 0; j < jar->entry_count; j += 2) {
            const JarEntry *entry = &jar->entries[j];
            contents[j] =
                jar_compress(jar, entry, jar_read(&arena, jar, entry, &err), entry->size / 2);
        }
        Jar *copy = open_bytes(write_jar(jar, contents));
        cr_assert_eq(copy->entry_count, jar->entry_count);
        size_t wrong = 0;
        for (size_t j = 0; j < jar->entry_count; j++) {
            size_t size = jar->entries[j].size / (j % 2 == 0 ? 2 : 1);
            const uint8_t *data = jar_read(&arena, copy, &copy->entries[j], &err);
            wrong += data == NULL || copy->entries[j].size != size ||
                     memcmp(data, jar_read(&arena, jar, &jar->entries[j], &err), size) != 0;
        }
        cr_assert_eq(wrong, 0, "%s", jar->path);
        jar_close(copy);
        jar_close(jar);
    }
}

/* The result must be what the same tool would have written for the new contents. */
Test(jar, every_form_is_read_and_kept)
{
    ZipItem changed[COUNT_OF(items)];
    memcpy(changed, items, sizeof items);
    changed[0].text = "";
    changed[1].text = "x";
    changed[3].text = "a third entry that has grown a good deal";
    for (unsigned form = 0; form < FORM_LIMIT; form++) {
        Jar *jar = open_bytes(zip_build(items, COUNT_OF(items), form));
        assert_bytes(write_jar(jar, no_contents(jar)), jar->bytes, jar->size, form);
        JarContent *contents = no_contents(jar);
        for (size_t i = 0; i < COUNT_OF(items); i++) {
            cr_assert_str_eq(text_of(jar, items[i].name), items[i].text);
            const JarEntry *entry = jar_find(jar, items[i].name);
            const char *text = changed[i].text;
            if (text != items[i].text)
                contents[entry - jar->entries] =
                    jar_compress(jar, entry, (const uint8_t *)text, strlen(text));
        }
        Buffer expected = zip_build(changed, COUNT_OF(changed), form);
        assert_bytes(write_jar(jar, contents), expected.data, expected.size, form);
        buffer_free(&expected);
        jar_close(jar);
    }
}

Test(jar, the_last_duplicate_wins)
{
    const ZipItem twins[] = {{"x", "1", 0}, {"x", "2", 0}, {"y", "3", 0}, {"x", "4", 0}};
    Jar *jar = open_bytes(zip_build(twins, 4, 0));
    cr_assert_str_eq(text_of(jar, "x"), "4");
    for (size_t i = 0; i < 4; i++)
        cr_assert_eq(jar->entries[i].shadowed, i < 2);
    cr_assert_null(jar_find(jar, "w"));
    cr_assert_null(jar_find(jar, "xx"));
    jar_close(jar);
}

Test(jar, an_empty_jar_and_padding_at_the_end_are_accepted)
{
    Jar *jar = open_bytes(zip_build(items, 0, 0));
    cr_assert_eq(jar->entry_count, 0);
    cr_assert_null(jar_find(jar, "x"));
    jar_close(jar);
    Buffer padded = zip_build(items, COUNT_OF(items), 0);
    buffer_u4(&padded, 0);
    jar = open_bytes(padded);
    cr_assert_str_eq(text_of(jar, "c.txt"), "third");
    jar_close(jar);
}

static Buffer many_entries(size_t count)
{
    ZipItem *many = ARENA_ARRAY(&arena, ZipItem, count);
    for (size_t i = 0; i < count; i++)
        many[i] = (ZipItem){"x", "", 0};
    return zip_build(many, count, 0);
}

Test(jar, a_count_that_wrapped_is_not_believed)
{
    Jar *jar = open_bytes(many_entries(65540));
    cr_assert_eq(jar->entry_count, 65540);
    jar_close(jar);
}

Test(jar, limits_are_named)
{
    cr_assert_null(try_bytes(many_entries(JAR_MAX_ENTRIES + 1)));
    ASSERT_MESSAGE(err, "limit of 1000000 entries");

    ZipItem large[JAR_MAX_CLASSES_MIB / JAR_MAX_CLASS_MIB + 1];
    for (size_t i = 0; i < COUNT_OF(large); i++)
        large[i] = (ZipItem){"A.class", "a", JAR_MAX_CLASS_MIB << 20};
    cr_assert_null(try_bytes(zip_build(large, COUNT_OF(large), FORM_DEFLATED)));
    ASSERT_MESSAGE(err, "A.class: at offset 5504: the classes pass the limit of 2048 MiB");
    large[1].claimed_size++;
    cr_assert_null(try_bytes(zip_build(large, 2, FORM_DEFLATED)));
    ASSERT_MESSAGE(err, "A.class: at offset 43: the class is larger than the limit of 16 MiB");

    Jar *jar = open_bytes(zip_build(&(ZipItem){"a.xml", "a", 1100 << 20}, 1, FORM_DEFLATED));
    cr_assert_null(jar_read(&arena, jar, jar->entries, &err));
    ASSERT_MESSAGE(err, "limit of 256 MiB");
    jar_close(jar);

    const char *path = temporary_path("test.jar");
    cr_assert_eq(truncate(path, ((off_t)JAR_MAX_FILE_MIB << 20) + 1), 0);
    cr_assert_null(jar_open(path, &err));
    ASSERT_MESSAGE(err, "test.jar: larger than the limit of 2048 MiB");
}

static Buffer damaged(const char *landmark, size_t distance, uint8_t value)
{
    Buffer bytes = zip_build(items, COUNT_OF(items), 0);
    uint8_t *place = memmem(bytes.data, bytes.size, landmark, strlen(landmark));
    place[distance] = value;
    return bytes;
}

Test(jar, errors_name_the_jar_the_entry_and_the_offset)
{
    cr_assert_null(jar_open(temporary_path("absent.jar"), &err));
    ASSERT_MESSAGE(err, "absent.jar: No such file");
    cr_assert_null(try_bytes(damaged("PK\3\4", 0, 'X')));
    ASSERT_MESSAGE(err, "test.jar: a/A.class: at offset 0: the entry's header is damaged");
    cr_assert_null(try_bytes(damaged("PK\1\2", 20, 30)));
    ASSERT_MESSAGE(err, "test.jar: a/: at offset 62: the entry overlaps another");

    const struct {
        const char *landmark;
        uint8_t distance, value;
        const char *message;
    } cases[] = {{"first", 0, 'F', "the data is damaged: its checksum is wrong"},
                 {"PK\1\2", 8, 1, "the entry is encrypted"},
                 {"PK\1\2", 10, 12, "Java does not read compression method 12"},
                 {"PK\1\2", 10, 8, "the compressed data is damaged"},
                 {"PK\1\2", 24, 99, "23 bytes cannot hold the stated 99"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Jar *jar = open_bytes(damaged(cases[i].landmark, cases[i].distance, cases[i].value));
        cr_assert_null(jar_read(&arena, jar, jar->entries, &err));
        ASSERT_MESSAGE(err, "test.jar: a/A.class: at offset 39: ");
        ASSERT_MESSAGE(err, cases[i].message);
        jar_close(jar);
    }
}

Test(jar, every_truncation_is_refused)
{
    Buffer bytes = zip_build(items, COUNT_OF(items), FORM_ZIP64 | FORM_DESCRIPTOR);
    for (size_t size = 0; size < bytes.size; size++) {
        cr_assert_null(jar_open(temporary_write("cut.jar", bytes.data, size), &err), "%zu", size);
        ASSERT_MESSAGE(err, "cut.jar: not a jar, or cut short");
    }
    buffer_free(&bytes);
}

/* Whether the jar opened. If it does, no entry may give wrong data, and it must be writable. */
static bool check_damaged(const Buffer *bytes)
{
    Jar *jar = jar_open(temporary_write("damaged.jar", bytes->data, bytes->size), &err);
    if (jar == NULL)
        return false;
    JarContent *contents = no_contents(jar);
    for (size_t i = 0; i < jar->entry_count; i++) {
        const char *text = (const char *)jar_read(&arena, jar, &jar->entries[i], &err);
        if (text != NULL && strcmp(text, items[i].text) != 0)
            cr_assert_fail("entry %zu reads as '%s'", i, text);
        contents[i] = jar_compress(jar, &jar->entries[i], (const uint8_t *)"new", 3);
    }
    Buffer out = write_jar(jar, contents);
    buffer_free(&out);
    jar_close(jar);
    return true;
}

Test(jar, a_damaged_byte_never_gives_wrong_data)
{
    const unsigned forms[] = {0, FORM_SCRIPT | FORM_ZIP64 | FORM_DESCRIPTOR | FORM_DEFLATED};
    for (size_t i = 0; i < COUNT_OF(forms); i++) {
        Buffer bytes = zip_build(items, COUNT_OF(items), forms[i]);
        size_t opened = 0;
        for (size_t at = 0; at < 2 * bytes.size; at++) {
            uint8_t mask = at % 2 == 0 ? 0x01 : 0xFF;
            bytes.data[at / 2] ^= mask;
            opened += check_damaged(&bytes);
            bytes.data[at / 2] ^= mask;
        }
        cr_assert(opened > 0 && opened < 2 * bytes.size);
        buffer_free(&bytes);
    }
}

static const char *main_class(const char *name, const char *manifest)
{
    Jar *jar = open_bytes(zip_build(&(ZipItem){name, manifest, 0}, 1, 0));
    const char *value = "unset";
    cr_assert(jar_manifest_value(&arena, jar, "Main-Class", &value, &err));
    jar_close(jar);
    return value == NULL ? "(none)" : value;
}

Test(jar, the_manifest_is_read_as_java_reads_it)
{
    const char *const cases[][2] = {{"A: b\r\nMain-Class: a.\r\n b.\r\n C\r\nZ: z\r\n", "a.b.C"},
                                    {"main-class: A\rMAIN-CLASS: B\r", "B"},
                                    {"Main-Class-Two: A\nX: y\n Main-Class: B\n", "(none)"},
                                    {"A: b\n\nName: x\nMain-Class: A\n", "(none)"},
                                    {"Main-Class: A", "(none)"},
                                    {"", "(none)"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        cr_assert_str_eq(main_class("META-INF/MANIFEST.MF", cases[i][0]), cases[i][1]);
    cr_assert_str_eq(main_class("meta-inf/manifest.mf", "Main-Class: A\n"), "A");
    cr_assert_str_eq(main_class("MANIFEST.MF", "Main-Class: A\n"), "(none)");
}

Test(jar, the_class_path_is_urls_relative_to_the_jar)
{
    const char *manifest = "Class-Path: lib/a%20b.jar  FILE:/c.jar https://example.com/d.jar\n";
    Jar *jar = open_bytes(zip_build(&(ZipItem){"META-INF/MANIFEST.MF", manifest, 0}, 1, 0));
    Words paths = {0};
    cr_assert(jar_class_path(&arena, jar, &paths, &err));
    cr_assert_eq(paths.count, 2);
    cr_assert_str_eq(paths.items[0], temporary_path("lib/a b.jar"));
    cr_assert_str_eq(paths.items[1], "/c.jar");
    jar_close(jar);
}

Test(jar, only_a_signature_file_in_its_place_signs_a_jar)
{
    const char *const names[] = {"META-INF/KEY.SF", "meta-inf/key.sf",  "META-INF/maven/KEY.SF",
                                 "KEY.SF",          "META-INF/KEY.RSA", "META-INF/BOOT.SF"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        Jar *jar = open_bytes(zip_build(&(ZipItem){names[i], "", 0}, 1, 0));
        cr_assert_eq(jar_is_signed(jar), i < 2, "%s", names[i]);
        jar_close(jar);
    }
}

/* The result must be what the same tool would have written had the jar never been signed. */
Test(jar, signatures_are_stripped_from_every_form)
{
    const ZipItem before[] = {
        {"META-INF/A.SF", "signature", 0},
        {"META-INF/MANIFEST.MF",
         "Own-Digest: kept\r\n\r\nName: a/Very\r\n Long.class\r\nSHA-512-Digest: ab\r\n cd\r\n\r\n"
         "Name: a/\nsha1-digest: ab\n cd\nSealed: true\n\nName: b.txt\nSHA-256-Digest: ef\n",
         0},
        {"META-INF/a.rsa", "key", 0},
        {"META-INF/keys/B.RSA", "a resource", 0},
        {"b.txt", "second", 0},
        {"META-INF/SIG-C", "another kind", 0}};
    const ZipItem after[] = {
        {"META-INF/MANIFEST.MF", "Own-Digest: kept\r\n\r\nName: a/\nSealed: true\n\n", 0},
        before[3],
        before[4]};
    for (unsigned form = 0; form < FORM_LIMIT; form++) {
        Jar *jar = open_bytes(zip_build(before, COUNT_OF(before), form));
        Jar *stripped = jar_strip_signatures(jar, &err);
        jar_close(jar);
        cr_assert_not_null(stripped, "form %u: %s", form, err.message);
        cr_assert_eq(stripped->stripped.count, 3);
        assert_bytes(zip_build(after, COUNT_OF(after), form), stripped->bytes, stripped->size,
                     form);
        jar_close(stripped);
    }
}

Test(jar, nested_libraries_have_a_limit)
{
    const ZipItem war[] = {{"WEB-INF/lib/a.jar", "a", 500 << 20},
                           {"WEB-INF/lib/b.jar", "b", 500 << 20}};
    Jar *jar = open_bytes(zip_build(war, 2, FORM_DEFLATED));
    JarList libraries = {0};
    cr_assert_not(nested_open_libraries(&arena, jar, &libraries, &err));
    ASSERT_MESSAGE(err, "WEB-INF/lib/b.jar: the compressed libraries pass the limit of 768 MiB");
    jar_close(jar);
}
