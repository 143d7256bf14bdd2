"""Reading GA4GH phenopackets, versions 1 and 2, as JSON: patients, families and cohorts."""

import json
import os
import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import pandas as pd

from umlsim.io.annotations import PHENOPACKETS, Annotations
from umlsim.io.columns import listed
from umlsim.io.source import TablePath
from umlsim_common.errors import InputError, InputWarning, LimitExceeded
from umlsim_common.files import MB, InputFile, list_files, whole_contents
from umlsim_common.locations import expanded
from umlsim_common.progress import progress, warn

MAX_FILE_BYTES = 256 * MB

_SUFFIXES = (".json", ".jsonl", ".ndjson", ".phenopacket")
_FEATURES = ("phenotypicFeatures", "phenotypic_features")  # Protocol Buffers write either spelling
_LIKE_FEATURES = re.compile("phenotyp|feature", re.IGNORECASE)
_MARKS = ("excluded", "negated")  # version 1 says `negated`
_LIKE_A_MARK = re.compile("(is_?)?(exclu|negat|absen|present$|observed$)", re.IGNORECASE)
_PACKET_FIELDS = (*_FEATURES, "subject", "metaData", "meta_data")
_HOLDERS = ("proband", "relatives", "members", "family", "phenopacket")
"""The fields in which a family, a cohort or an interpretation of version 1 holds phenopackets."""
_HAS_A_FIELD = re.compile(rf'"({"|".join(_PACKET_FIELDS + _HOLDERS)})"\s*:\s*(\{{|\[\s*[{{\]])')
_WHITE_SPACE = re.compile(r"\s*")


@dataclass(frozen=True)
class Patient:
    id: str
    name: str
    signs: tuple[tuple[str, bool], ...]
    """Each sign's id, and whether it is excluded."""


def phenopacket_files(path: TablePath) -> list[InputFile]:
    """The phenopackets at a path: a file, a folder or a zip. None if the path may hold a table instead."""
    place = expanded(path)
    if os.fspath(path) == "-" or not (place.is_file() or place.is_dir()):
        return []
    files = list_files(place)
    if files == [InputFile(place)]:
        opening = files[0].opening.lstrip()
        is_json = opening.startswith(("{", "[")) or files[0].name.lower().endswith(_SUFFIXES)
        return files if is_json and _HAS_A_FIELD.search(opening) else []
    packets = [file for file in files if file.name.lower().endswith(_SUFFIXES)]
    is_workbook = any(file.name == "[Content_Types].xml" or file.name == "mimetype" for file in files)
    if is_workbook and place.is_file():
        return []
    if not packets:
        raise InputError(f"{path} holds no phenopackets: no file's name there ends in .json.")
    if len(packets) < len(files):
        others = listed(file.name for file in files if not file.name.lower().endswith(_SUFFIXES))
        warn(f"{path}: passed over the files that are not JSON: {others}.", InputWarning)
    return packets


def read_phenopackets(files: list[InputFile]) -> Annotations:
    """A set for each phenopacket, under its id. One damaged file refuses them all."""
    patients: dict[str, tuple[Patient, InputFile]] = {}
    with progress("Reading phenopackets", len(files)) as advance:
        for file, content in whole_contents(files, MAX_FILE_BYTES):
            for patient in _patients_in(file, content):
                earlier, earlier_file = patients.setdefault(patient.id, (patient, file))
                if earlier != patient:
                    raise InputError(
                        f"Two phenopackets have the id {patient.id!r}, in {earlier_file} and in {file}. "
                        "Give each its own."
                    )
            advance(1)
    if not patients:
        raise InputError(f"{files[0]} holds no phenopackets.")
    rows = [
        (patient.id, patient.name, sign, excluded)
        for patient, _ in patients.values()
        for sign, excluded in patient.signs or [("", False)]
    ]
    table = pd.DataFrame(rows, columns=["id", "name", "sign", "excluded"])
    return Annotations.of(
        PHENOPACKETS, table["id"], table["sign"], name=table["name"], excluded=table["excluded"]
    )


def _patients_in(file: InputFile, content: bytes) -> list[Patient]:
    try:
        text = content.decode(json.detect_encoding(content))
        packets = [packet for document in _documents(text) for packet in _packets(document)]
        unnamed = file.name.rpartition(".")[0] if len(packets) == 1 else ""
        return [_patient(packet, unnamed) for packet in packets]
    except json.JSONDecodeError as error:
        raise file.error(error.lineno, f"the JSON is cut short or damaged ({error.msg}).") from error
    except UnicodeError as error:
        raise InputError(f"{file} is not UTF-8. Save the file as UTF-8.") from error
    except RecursionError as error:
        raise LimitExceeded(f"{file} is nested too deeply to be a phenopacket.") from error
    except ValueError as error:
        raise InputError(f"{file}: {error}") from error


def _documents(text: str) -> Iterator[Any]:
    """One JSON value, or several in a row, as in JSON Lines."""
    decoder = json.JSONDecoder()
    text = text.rstrip()
    position = 0
    while True:
        spaces = _WHITE_SPACE.match(text, position)
        document, position = decoder.raw_decode(text, spaces.end() if spaces else position)
        yield document
        if position == len(text):
            return


def _packets(value: Any) -> Iterator[dict[str, Any]]:
    if isinstance(value, list):
        for item in value:
            yield from _packets(item)
    elif isinstance(value, dict) and any(field in value for field in _HOLDERS):
        if any(field in value for field in (*_FEATURES, "subject")):  # a patient with relatives added by hand
            yield value
        for field in _HOLDERS:
            yield from _packets(value.get(field) or [])
    elif isinstance(value, dict) and any(field in value for field in _PACKET_FIELDS):
        yield value
    else:
        raise InputError("this is not a phenopacket, a family or a cohort.")


def _patient(packet: dict[str, Any], unnamed: str) -> Patient:
    """Version 1 may leave out the packet's id. The subject's id stands in for it, or else `unnamed`."""
    subject = _id_of(packet.get("subject"))
    patient_id = _id_of(packet) or subject or unnamed
    if not patient_id:
        raise InputError("a phenopacket has no id.")
    _refuse_misspelt(packet, _FEATURES, _LIKE_FEATURES, repr(patient_id))
    features: object = next((packet[field] for field in _FEATURES if packet.get(field) is not None), [])
    if not isinstance(features, list):
        raise InputError(f"the phenotypicFeatures of {patient_id!r} are not a list.")
    signs = []
    for number, feature in enumerate(features, 1):
        where = f"feature {number} of {patient_id!r}"
        sign = _id_of(feature.get("type")) if isinstance(feature, dict) else ""
        if not sign:
            raise InputError(f"{where} has no type with an id.")
        _refuse_misspelt(feature, _MARKS, _LIKE_A_MARK, where)
        marks = [feature.get(field) for field in _MARKS]
        if not all(mark is None or isinstance(mark, bool) for mark in marks):
            raise InputError(f"{where} should have true or false for `excluded`.")
        signs.append((sign, any(marks)))
    return Patient(patient_id, subject, tuple(signs))


def _refuse_misspelt(
    element: dict[str, Any], fields: tuple[str, ...], like: re.Pattern[str], where: str
) -> None:
    """Other unknown fields do no harm, but to pass over these would lose signs or exclusions."""
    for key in element:
        if key not in fields and like.match(key):
            raise InputError(f"{where} has the unknown field {key[:60]!r}. Write `{fields[0]}`.")


def _id_of(element: Any) -> str:
    found = element.get("id") if isinstance(element, dict) else None
    if isinstance(found, bool) or not isinstance(found, str | int):
        return ""
    return str(found).strip().encode(errors="replace").decode()  # JSON can hold a lone surrogate.
