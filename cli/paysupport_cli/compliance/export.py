"""An export in JSON Lines: whole chains, one after another, then a manifest, and then a signature."""

import codecs
import hashlib
from collections.abc import Iterable, Iterator
from functools import partial
from typing import IO

import msgspec
from msgspec import Struct

from paysupport.audit.integrity import Unsound, unseal
from paysupport_cli.compliance.findings import ChainCheck, Findings
from paysupport_cli.compliance.selection import Selection
from paysupport_cli.compliance.signing import PublicKey, Signer
from paysupport_cli.errors import UserError

EXPORT_FORMAT = 2
_UNSIGNED_FORMAT = 1  # which ends at its manifest
_MANIFEST = b'{"manifest":'
_LONGEST_LINE = 2**20  # a record fits a DynamoDB item, of 400 KB


class About(Struct, frozen=True):
    source: str
    exported_by: str
    exported_at: str
    selection: Selection


class Manifest(Struct, frozen=True, omit_defaults=True):
    manifest: int  # the format
    about: About
    records: int
    records_sha256: str  # of all the lines before this one
    problems: int  # that comparing the table with the archive found
    key_sha256: str = ""  # names the signing key for the reader, and is never trusted


class _Signature(Struct, frozen=True):
    signature: bytes  # over the SHA-256 of all the lines before this one


def write_export(
    file: IO[bytes], lines: Iterable[str], about: About, findings: Findings, signer: Signer | None = None
) -> None:
    """`findings` is read after the last line."""
    running, count = hashlib.sha256(), 0
    for line in lines:
        encoded = f"{line}\n".encode()
        file.write(encoded)
        running.update(encoded)
        count += 1
    version, key = (EXPORT_FORMAT, signer.public.fingerprint) if signer else (_UNSIGNED_FORMAT, "")
    manifest = Manifest(version, about, count, running.hexdigest(), findings.problem_count, key)
    encoded = msgspec.json.encode(manifest) + b"\n"
    file.write(encoded)
    if signer:
        running.update(encoded)
        file.write(msgspec.json.encode(_Signature(signer.sign(running.hexdigest()))) + b"\n")


def verify_export(file: IO[bytes], kept_digest: str | None = None, key: PublicKey | None = None) -> Findings:
    """Given a key, only a file that it signed passes, whatever the file says of itself."""
    findings, running, count = Findings(), hashlib.sha256(), 0
    check: ChainCheck | None = None
    manifest: Manifest | None = None
    sealed = False
    for number, line in _lines(file):
        if manifest and manifest.manifest == EXPORT_FORMAT and not findings.signature:
            _check_signature(line, running.hexdigest(), manifest, key, findings)
        elif sealed:
            findings.add(f"line {number}", "comes after the manifest")
            break
        elif line.startswith(_MANIFEST):
            sealed = True
            manifest = _check_manifest(line, count, running.hexdigest(), findings)
        else:
            check = _check_record(line, number, check, findings)
            count += 1
        running.update(line + b"\n")
    if not sealed:
        findings.add("the file", "has no manifest at its end: it was cut short, or is not an export")
    elif check:
        check.close()
    if not findings.signature:
        findings.signature = "unsigned"
        if manifest and manifest.manifest == EXPORT_FORMAT:
            findings.add("the file", "has lost the signature that should follow its manifest")
        elif key:
            findings.add("the file", "is unsigned: it never had a signature, or someone has removed it")
    findings.digest = running.hexdigest()
    if kept_digest and kept_digest != findings.digest:
        findings.add("the file", f"has the digest {findings.digest}, not the one that you kept")
    return findings


def _lines(file: IO[bytes]) -> Iterator[tuple[int, bytes]]:
    """As they were written, whatever line ends or byte order mark an editor has since added."""
    for number, line in enumerate(iter(partial(file.readline, _LONGEST_LINE), b""), 1):
        if number == 1:
            line = line.removeprefix(codecs.BOM_UTF8)
            if line.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
                raise UserError("This file was saved as UTF-16. Verify the original, or save it as UTF-8.")
            if line.lstrip(b'"').startswith(b"time"):
                raise UserError(
                    "A CSV export has no manifest and cannot be verified. Export to a .jsonl file."
                )
        if len(line) >= _LONGEST_LINE:
            raise UserError(
                f"Line {number} is over 1 MB, longer than any record: this is not an intact export."
            )
        if line := line.rstrip(b"\r\n"):
            yield number, line


def _check_record(
    line: bytes, number: int, check: ChainCheck | None, findings: Findings
) -> ChainCheck | None:
    try:
        record = unseal(line)
    except Unsound as problem:
        chain, seq = _claimed_place(line)
        findings.altered += bool(seq)
        check = _moved_to(chain, check, findings)
        check.fail(f"line {number}" + (f", {chain} record {seq}," if seq else ""), str(problem))
        return check
    check = _moved_to(record.chain, check, findings)
    check.follow(record, f"line {number}, {record.chain} record {record.seq},")
    return check


def _moved_to(chain: str, check: ChainCheck | None, findings: Findings) -> ChainCheck:
    if check and chain in ("", check.chain):
        return check
    if check:
        check.close()
    return ChainCheck(chain, findings)


class _Place(Struct):
    chain: str
    seq: int


def _claimed_place(line: bytes) -> tuple[str, int]:
    try:
        place = msgspec.json.decode(line, type=_Place)
    except (ValueError, RecursionError):
        return "", 0
    return place.chain, place.seq


def _check_manifest(line: bytes, count: int, digest: str, findings: Findings) -> Manifest | None:
    try:
        if msgspec.json.decode(line)["manifest"] not in (_UNSIGNED_FORMAT, EXPORT_FORMAT):
            raise UserError("This export's manifest has a format that needs a newer paysupport.")
        manifest = msgspec.json.decode(line, type=Manifest)
    except (ValueError, RecursionError):
        findings.add("the manifest", "is damaged or cut short")
        return None
    if manifest.records != count:
        findings.add("the file", f"has {count:,} records, and its manifest says {manifest.records:,}")
    elif manifest.records_sha256 != digest:
        findings.add("the file", "does not match its manifest")
    if manifest.problems:
        findings.add("the manifest", "says that the trail did not verify when it was exported")
    return manifest


def _check_signature(
    line: bytes, digest: str, manifest: Manifest, key: PublicKey | None, findings: Findings
) -> None:
    findings.signature = "invalid"
    try:
        signed = msgspec.json.decode(line, type=_Signature)
    except (ValueError, RecursionError):
        signed = None
    if signed is None or msgspec.json.encode(signed) != line:  # nothing unsigned may ride on this line
        findings.add("the signature", "is damaged or cut short")
    elif key is None:
        findings.signature = "unchecked"
    elif key.made(signed.signature, digest):
        findings.signature, findings.signed_by = "valid", key.fingerprint
    elif manifest.key_sha256 != key.fingerprint:
        findings.add("the file", f"names the key {manifest.key_sha256[:64]}, and yours is {key.fingerprint}")
    else:
        findings.add("the file", "does not match its signature: it was changed, or that key never signed it")
