"""The engine behind `track_changes=True`, on real folders and the real git."""

import gc
import multiprocessing
import os
import pickle
import random
import shutil
import stat
import sys
import tempfile
import warnings
from pathlib import Path

import pytest

from codexkit._system.tracking import copies, snapshot, storage
from codexkit._system.tracking.birth import birth_ns
from codexkit._system.tracking.tracker import Tracker
from codexkit.changes import Changes
from codexkit.errors import ChangesConflictError, CodexError, ValidationError
from tests.support.repositories import commit, git

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="needs Linux's names and modes")

NAMES = ["a", "b c", '"q\\', "new\nline", "-n", ":(top)*", "é", os.fsdecode(b"\xff"), "tab\t "]
CONTENTS = [
    b"",
    b"x\n",
    b"y\n",
    b"no end",
    b"a\r\nb\r\n",
    b"caf\xe9\n",
    b"\0\1",
    "é\n".encode() * 9,
]


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    for name in [name for name in os.environ if name.startswith(("GIT_", "XDG_"))]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("HOME", str(tmp_path / "home"))
    write(tmp_path / "home", {".gitconfig": "[user]\nname = a\nemail = a@example.com\n"})
    return tmp_path / "home"


@pytest.fixture
def folder(tmp_path):
    return write(tmp_path / "work", {"a": "one\n", "sub/b": "two\n"})


@pytest.fixture
def tracker(tmp_path):
    tracker = Tracker(str(tmp_path / "data"))
    yield tracker
    tracker.close()


@pytest.fixture(params=["recent", "settled"])
def any_age(request, monkeypatch):
    """A settled file is compared only if git reports it, which it does for a new size."""
    if request.param == "settled":
        monkeypatch.setattr(copies, "_CLOCK_LAG_SECONDS", -60)


def write(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return folder


def tree(folder):
    found = {}
    for path in folder.rglob("*"):
        mode = path.lstat().st_mode
        read = {stat.S_IFLNK: os.readlink, stat.S_IFREG: Path.read_bytes}.get(stat.S_IFMT(mode))
        found[str(path.relative_to(folder))] = mode, read and read(path)
    return found


def as_git_sees(found):
    return {
        name: (mode & 0o170100, data) for name, (mode, data) in found.items() if data is not None
    }


def statuses(changes):
    return {file.path: file.status for file in changes.files}


def track_writing(tracker, folder, files):
    tracking = tracker.begin(str(folder))
    write(folder, files)
    return tracking.finish()


def remove(path):
    if path.is_dir() and not path.is_symlink():
        shutil.rmtree(path)
    else:
        path.unlink(missing_ok=True)


def edit_at_random(folder, rng):
    for _ in range(12):
        paths = sorted(folder.rglob("*"))
        folders = [folder, *(p for p in paths if p.is_dir() and not p.is_symlink())]
        new = rng.choice(folders) / rng.choice(NAMES)
        path = rng.choice(paths) if paths and rng.random() < 0.4 else new
        action = rng.choice(["write"] * 3 + ["folder", "folder", "link", "chmod", "remove"])
        if action == "chmod":
            if path.exists() and not path.is_symlink():
                path.chmod(rng.choice([0o700, 0o755] + [0o600, 0o664] * path.is_file()))
            continue
        if action != "write" or path.is_symlink() or not path.is_file():
            remove(path)
        if action == "write":
            path.write_bytes(rng.choice(CONTENTS))
        elif action == "folder":
            write(path, dict.fromkeys(rng.sample(NAMES, rng.randrange(3)), rng.choice(CONTENTS)))
            path.mkdir(exist_ok=True)
        elif action == "link":
            path.symlink_to(rng.choice(["dangling", os.fsdecode(b"to \xff")]))


@pytest.mark.parametrize("seed", range(2))
def test_after_random_edits_the_diff_applies_and_revert_restores(seed, tracker, folder, tmp_path):
    rng, copy = random.Random(seed), tmp_path / "copy"
    for _ in range(6):
        edit_at_random(folder, rng)
        before = tree(folder)
        remove(copy)
        shutil.copytree(folder, copy, symlinks=True)
        tracking = tracker.begin(str(folder))
        edit_at_random(folder, rng)
        changes, after = tracking.finish(), tree(folder)

        old, new = as_git_sees(before), as_git_sees(after)
        assert [(file.path, file.status) for file in changes.files] == [
            (name, "added" if name not in old else "modified" if name in new else "deleted")
            for name in sorted(old | new)
            if before.get(name) != after.get(name)
        ]
        for path in sorted(copy.rglob("*"), reverse=True):  # Git knows no empty folders.
            if path.is_dir() and not path.is_symlink() and not any(path.iterdir()):
                path.rmdir()
        git(copy, "apply", "--allow-empty", stdin=changes.diff.encode())
        assert as_git_sees(tree(copy)) == new
        git(copy, "apply", "--allow-empty", "-R", stdin=changes.diff.encode())
        assert as_git_sees(tree(copy)) == old
        if rng.random() < 0.7:
            changes.revert()
            assert tree(folder) == before


def test_changes_outlast_the_tracker_and_revert_twice(tracker, folder, tmp_path):
    before = tree(folder)
    changes = track_writing(tracker, folder, {"a": "secret\n", "new/deep/c": ""})
    tracker.close()
    assert not os.listdir(tmp_path / "data")
    changes = pickle.loads(pickle.dumps(changes))
    assert repr(changes) == "<Changes: 1 added, 1 modified, 0 deleted>"
    assert "-one\n+secret\n" in changes.diff
    for _ in range(2):
        changes.revert()
        assert tree(folder) == before


def test_an_edit_that_keeps_the_size_and_the_time_is_seen(tracker, folder):
    os.utime(folder / "a", (1, 1))
    tracking = tracker.begin(str(folder))
    write(folder, {"a": "two\n"})
    os.utime(folder / "a", (1, 1))
    assert statuses(tracking.finish()) == {"a": "modified"}


@pytest.mark.parametrize(
    ("path", "meddle"),
    [
        ("a", lambda path: path.write_text("later\n")),
        ("a", lambda path: path.chmod(0o600)),
        ("new", Path.unlink),
        ("sub/b", Path.touch),
        ("sub", lambda path: (path.rmdir(), path.symlink_to(path.parent.parent / "home"))),
        ("swapped/mine", Path.touch),
    ],
)
def test_revert_changes_nothing_after_a_later_change(path, meddle, tracker, folder, tmp_path):
    tracking = tracker.begin(str(write(folder, {"swapped": ""})))
    remove(folder / "sub/b")
    remove(folder / "swapped")
    write(folder, {"a": "edited\n", "new": "", "swapped/c": ""})
    changes = tracking.finish()
    meddle(folder / path)
    before = tree(tmp_path)
    with pytest.raises(ChangesConflictError) as caught:
        changes.revert()
    assert pickle.loads(pickle.dumps(caught.value)).paths == [path]
    assert tree(tmp_path) == before


@pytest.mark.parametrize("failing", range(4))
def test_a_revert_that_fails_halfway_is_taken_back(failing, tracker, folder, monkeypatch):
    tracking = tracker.begin(str(folder))
    remove(folder / "sub")
    write(folder, {"a": "edited\n", "new/c": ""})
    changes, after = tracking.finish(), tree(folder)
    calls, rename = iter(range(99)), os.rename
    monkeypatch.setattr(os, "rename", lambda a, b: rename(a, "" if next(calls) == failing else b))
    with pytest.raises(CodexError, match="cannot revert"):
        changes.revert()
    assert tree(folder) == after


def test_revert_does_not_write_through_a_link(tracker, folder, tmp_path, any_age):
    before = tree(write(folder, {"sub/deep/c": "three\n"}))
    tracking = tracker.begin(str(folder))
    elsewhere = (folder / "sub").rename(tmp_path / "elsewhere")
    (folder / "sub").symlink_to(elsewhere)
    outside = tree(write(elsewhere, {"b": "theirs\n"}))
    changes = tracking.finish()
    assert statuses(changes) == {"sub": "added", "sub/b": "deleted", "sub/deep/c": "deleted"}
    changes.revert()
    assert (tree(folder), tree(elsewhere)) == (before, outside)


def test_what_lay_behind_a_link_is_not_left_out(tracker, folder):
    track_writing(tracker, folder, {})
    (folder / "sub").rename(folder / "moved")
    (folder / "sub").symlink_to("moved")
    tracking = tracker.begin(str(folder))
    remove(folder / "sub")
    write(folder, {"sub/b": ""})
    assert statuses(tracking.finish()) == {"sub": "deleted", "sub/b": "added"}


def test_a_turn_that_breaks_the_repository_has_its_changes(tracker, folder):
    commit(write(folder, {".gitignore": "*.log\n"}))
    changes = track_writing(tracker, folder, {".git/index": "junk", "x.log": "", "a": ""})
    assert statuses(changes) == {"a": "modified"}


def test_revert_does_not_follow_a_link_above_the_folder(tracker, folder, home):
    tracking = tracker.begin(str(folder / "sub"))
    remove(folder / "sub/b")
    changes = tracking.finish()
    remove(folder)
    folder.symlink_to(home)
    with pytest.raises(ChangesConflictError):
        changes.revert()
    assert not (home / "sub").exists()


def test_a_folder_comes_back_in_place_of_a_looping_link(tracker, folder):
    before, tracking = tree(folder), tracker.begin(str(folder))
    remove(folder / "sub")
    (folder / "sub").symlink_to("sub")
    tracking.finish().revert()
    assert tree(folder) == before


def test_the_folder_itself_comes_back(tracker, folder, any_age):
    before, tracking = tree(folder), tracker.begin(str(folder))
    remove(folder)
    tracking.finish().revert()
    assert tree(folder) == before


@pytest.mark.parametrize("layout", ["dirty", "no commit", "worktree", "subfolder"])
def test_each_kind_of_repository_keeps_its_rules(layout, tracker, folder, home, any_age):
    top = write(folder, {".gitignore": "*.log\nbuild/\n"})
    git(top, "init")
    write(top, {".git/info/exclude": "*.tmp\n"})
    git(top, "config", "--global", "core.excludesFile", "~/ignore")
    write(home, {"ignore": "*.bak\n"})
    if layout != "no commit":
        commit(top)
    if layout == "worktree":
        git(top, "worktree", "add", folder := top.with_name("linked"))
    if layout == "subfolder":
        folder = top / "sub"
    tracked = ["kept.log", "build/deep/kept"]
    git(write(folder, dict.fromkeys([*tracked, "dirty"], "old\n")), "add", "-f", *tracked)
    git_data = tree(top / ".git")

    ignored = ["x.log", "x.tmp", "x.bak", "build/deep/x"]
    changes = track_writing(
        tracker, folder, dict.fromkeys([*tracked, *ignored, "dirty"], "newer\n")
    )
    assert statuses(changes) == dict.fromkeys([*tracked, "dirty"], "modified")
    assert tree(top / ".git") == git_data
    git(folder, "apply", "-R", stdin=changes.diff.encode())
    assert (folder / "dirty").read_text() == "old\n"


def test_a_folder_that_its_repository_ignores_is_a_plain_folder(tracker, folder):
    git(write(folder, {".gitignore": "sub\n", "sub/.gitignore": "*.log\n"}), "init")
    changes = track_writing(tracker, folder / "sub", {"b": "", "x.log": ""})
    assert statuses(changes) == {"b": "modified"}


def test_nested_repositories_have_their_own_rules(tracker, folder, tmp_path, any_age):
    library = commit(write(tmp_path / "library", {"c.log": "old\n"}))
    commit(write(folder, {".gitignore": "*.log\n"}))
    git(folder, "-c", "protocol.file.allow=always", "submodule", "add", library, "module")
    git(folder, "clone", library, "nested")
    write(folder, {"nested/.git/info/exclude": "mine\n"})
    edited = ["module/c.log", "module/new.log", "nested/c.log"]
    changes = track_writing(tracker, folder, dict.fromkeys([*edited, "nested/mine"], "newer\n"))
    assert list(statuses(changes)) == edited


def test_new_rules_neither_expose_nor_hide_what_was_there(tracker, folder, any_age):
    write(folder, {".gitignore": ".env\ncache/\n", ".env": "key", "cache/c": "", "only/.env": ""})
    before = tree(commit(folder))
    tracking = tracker.begin(str(folder))
    git(write(folder, {".gitignore": "a\nsub\n", "a": "edited\n"}), "add", ".")
    changes = tracking.finish()
    assert statuses(changes) == {".gitignore": "modified", "a": "modified"}
    changes.revert()
    assert all(tree(folder)[name] == before[name] for name in before if ".git/" not in name)


@pytest.mark.parametrize("rules", [".gitignore", ".git/info/exclude", "../home/.config/git/ignore"])
def test_the_next_turn_follows_new_rules(rules, tracker, folder, any_age):
    git(folder, "init")
    track_writing(tracker, folder, {rules: "sub\n"})
    assert not track_writing(tracker, folder, {"sub/b": "edited\n", "sub/c": ""}).files
    write(folder, {rules: ""})
    assert statuses(track_writing(tracker, folder, {"sub/b": ""})) == {"sub/b": "modified"}


def test_an_ignored_file_that_is_moved_outlasts_a_revert(tracker, folder):
    tracking = tracker.begin(str(write(folder, {".gitignore": "/sub/.env\n", "sub/.env": "key"})))
    (folder / "sub").rename(folder / "moved")
    changes = tracking.finish()
    assert statuses(changes) == {"moved/b": "added", "sub/b": "deleted"}
    changes.revert()
    assert (folder / "moved/.env").read_text() == "key"


def test_revert_spares_the_only_copy_of_what_was_moved_in(tracker, folder, home):
    files = {".gitignore": "cache/\n", "cache/data": "mine", "cache/more": "too", "old": "old"}
    write(folder, files)
    if birth_ns(str(folder / "a")) is None:
        pytest.skip("this file system does not say when a file was made")
    tracking = tracker.begin(str(folder))
    for old, new in {"cache/data": "data", "cache/more": "a", "old": "renamed"}.items():
        (folder / old).rename(folder / new)
    os.utime(write(folder, {"renamed": "edited", "unpacked": ""}) / "unpacked", (1, 1))
    changes = Changes.from_dict(tracking.finish().to_dict())
    assert statuses(changes)["data"] == "added"
    with pytest.raises(ChangesConflictError, match="'a'"):
        changes.revert()
    (folder / "a").rename(home / "saved")
    changes.revert()
    texts = {path.name: path.read_text() for path in folder.glob("[!.]*") if path.is_file()}
    assert texts == {"a": "one\n", "data": "mine", "old": "old"}


def test_a_turn_may_commit_stash_and_switch_branch(tracker, folder):
    write(commit(folder), {"a": "dirty\n"})
    tracking = tracker.begin(str(folder))
    git(folder, "stash")
    git(folder, "switch", "-c", "other")
    commit(write(folder, {"c": ""}))
    changes, git_data = tracking.finish(), tree(folder / ".git")
    assert statuses(changes) == {"a": "modified", "c": "added"}
    changes.revert()
    assert ((folder / "a").read_text(), tree(folder / ".git")) == ("dirty\n", git_data)


def test_git_converts_nothing_and_runs_nothing(tracker, folder, home, tmp_path, monkeypatch):
    content = b"$Id: x $\r\n\xc3\xa9\n"
    commit(write(folder, {"a": content, ".gitignore": "*.log\n"}))
    program = write(tmp_path, {"hooks/post-index-change": f"#!/bin/sh\ntouch {tmp_path}/ran\n"})
    (program := program / "hooks/post-index-change").chmod(0o755)
    config = (
        f"[core]\nfsmonitor={program}\nhooksPath={program.parent}\nautocrlf=true\n"
        f'[filter "x"]\nclean={program}\nsmudge={program}\nrequired=true\n'
        f'[diff "x"]\ntextconv={program}\ncommand={program}\n[diff]\nnoprefix=true\n'
    )
    attributes = "* text eol=lf ident filter=x diff=x working-tree-encoding=UTF-16\n"
    write(home, {".gitconfig": config})
    for name in ("GIT_DIR", "GIT_INDEX_FILE", "GIT_OBJECT_DIRECTORY", "GIT_TRACE"):
        monkeypatch.setenv(name, str(tmp_path / "ran"))
    monkeypatch.setenv("GIT_EXTERNAL_DIFF", str(program))
    monkeypatch.setenv("GIT_LITERAL_PATHSPECS", "1")
    for _ in range(2):  # Planted by the first turn, and in force from the start of the second
        files = {".git/config": config, ".gitattributes": attributes, "x.log": "", "a": "new\r\n"}
        changes = track_writing(tracker, folder, files)
        assert "--- a/a\n+++ b/a\n@@ -1,2 +1 @@\n-$Id: x $\r\n-é\n+new\r\n" in changes.diff
        changes.revert()
        assert (write(folder, {".gitattributes": attributes}) / "a").read_bytes() == content
    assert not (tmp_path / "ran").exists()


def test_unreadable_and_special_files():
    def as_plain_user(folder):
        if os.getuid() == 0:
            os.chown(folder, 65534, 65534)
            os.setuid(65534)
        os.environ["HOME"] = str(folder)
        write(folder, dict.fromkeys(["closed", "shut/a", "open", "sub/a", "piped"], "old\n"))
        for name in ("closed", "shut"):
            (folder / name).chmod(0)
        tracker = Tracker(str(folder))
        tracking = tracker.begin(str(folder))
        write(folder, {"made/a": ""})
        modes = {"closed": 0o600, "shut": 0o700, "open": 0, "sub": 0, "made": 0o500}
        for name, mode in modes.items():
            (folder / name).chmod(mode)
        remove(folder / "piped")
        os.mkfifo(folder / "piped")
        changes = tracking.finish()
        assert statuses(changes) == {"made/a": "added", "open": "modified", "piped": "deleted"}
        assert not track_writing(tracker, folder, {}).files
        tracker.close()
        changes.revert()
        assert [data for _, data in tree(folder).values() if data is not None] == [b"old\n"] * 5

    with tempfile.TemporaryDirectory() as scratch:
        in_fork(lambda: as_plain_user(Path(scratch)))


def in_fork(work):
    child = multiprocessing.get_context("fork").Process(target=work)
    with warnings.catch_warnings(action="ignore"):
        child.start()
    child.join()
    assert child.exitcode == 0


def test_size_limits(tracker, folder, monkeypatch):
    monkeypatch.setattr(snapshot, "MAX_FILE_BYTES", 3 << 20)
    before = tree(write(folder, {"large": random.Random(0).randbytes(3 << 20)}))
    changes = track_writing(tracker, folder, {"large": bytes(4 << 20)})
    assert "Binary files a/large and b/large differ" in changes.diff
    with pytest.raises(ValidationError, match="'large' is larger than 3 MiB"):
        tracker.begin(str(folder))
    changes.revert()
    assert tree(folder) == before
    monkeypatch.setattr(snapshot, "MAX_COPIED_BYTES", 3 << 20)
    with pytest.raises(ValidationError, match="in all"):
        tracker.begin(str(folder))


def test_a_missing_folder_or_git_is_named(tracker, folder, monkeypatch):
    with pytest.raises(ValidationError, match="not a readable folder"):
        tracker.begin(str(folder / "missing"))
    monkeypatch.setenv("PATH", str(folder))
    with pytest.raises(ValidationError, match="needs the git program"):
        tracker.begin(str(folder))


@pytest.mark.parametrize("other", ["work", "work/sub", ".", "link"])
def test_overlapping_trackings_are_refused(other, tracker, folder, home, tmp_path):
    def is_refused():
        with pytest.raises(ValidationError, match="already being tracked"):
            Tracker().begin(str(tmp_path / other))

    (tmp_path / "link").symlink_to(folder)
    tracking = tracker.begin(str(folder))
    is_refused()
    in_fork(is_refused)
    tracker.begin(str(home)).finish()
    tracking.finish()
    tracker.begin(str(tmp_path / other)).finish()


def test_its_own_data_may_lie_in_the_folder(folder):
    tracker, other = Tracker(str(folder / "data")), Tracker(str(folder / "data"))
    for number in range(2):
        track_writing(other, folder, {})
        assert statuses(track_writing(tracker, folder, {"a": str(number)})) == {"a": "modified"}


def test_damaged_data_fails_one_turn_only(tracker, folder, tmp_path):
    tracking = tracker.begin(str(folder))
    next(tmp_path.glob("data/*/git/index")).unlink()
    with pytest.raises(CodexError, match="was damaged"):
        tracking.finish()
    assert statuses(track_writing(tracker, folder, {"a": ""})) == {"a": "modified"}


def test_temporary_data_is_bounded_and_removed(folder, tmp_path):
    data = write(tmp_path / "data", {f"{storage._PREFIX}killed/.gitignore": "*\n"})
    tracker = Tracker(str(data))
    for number in range(6):
        track_writing(tracker, write(folder / str(number), {"a": ""}), {})
    in_fork(tracker.close)
    assert len(os.listdir(data)) == 4
    del tracker
    gc.collect()
    assert not os.listdir(data)


def test_a_tracking_can_finish_after_close(tracker, folder, tmp_path):
    tracking = tracker.begin(str(folder))
    tracker.close()
    write(folder, {"a": ""})
    assert statuses(tracking.finish()) == {"a": "modified"}
    assert not os.listdir(tmp_path / "data")
