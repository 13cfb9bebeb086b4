"""JUnit XML: a test case for each thing reported, and a passing one for each schema with nothing to report."""

from xml.etree import ElementTree

from schemalint.report.annotations import NOT_DONE, Annotation, annotate
from schemalint.report.terminal import printable
from schemalint.result import Result


def render(result: Result) -> str:
    annotations = annotate(result)
    suite = ElementTree.Element("testsuite", name=f"schemalint {result.command}")
    suite.extend([_case(annotation) for annotation in annotations])
    for schema_id in sorted(set(result.schema_ids) - {annotation.schema for annotation in annotations}):
        ElementTree.SubElement(suite, "testcase", classname=printable(schema_id), name=result.command)
    counts = {"tests": len(suite), "failures": len(suite.findall("*/failure")), "errors": len(suite.findall("*/error"))}
    suites = ElementTree.Element("testsuites", name="schemalint")
    suites.append(suite)
    for element in (suites, suite):
        element.attrib |= {name: str(number) for name, number in counts.items()}
    ElementTree.indent(suites)
    body = ElementTree.tostring(suites, encoding="us-ascii").decode()
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{body}\n'


def _case(annotation: Annotation) -> ElementTree.Element:
    name = printable(f"{annotation.rule} {annotation.identity}".strip())
    case = ElementTree.Element("testcase", classname=printable(annotation.schema or "schemalint"), name=name)
    if spot := annotation.location:
        case.attrib |= {"file": printable(spot.path), "line": str(spot.line)}
    if annotation.fails:
        tag = "error" if annotation.rule == NOT_DONE else "failure"
        detail = ElementTree.SubElement(case, tag, type=annotation.rule, message=printable(annotation.message))
    else:
        detail = ElementTree.SubElement(case, "system-out")
    detail.text = annotation.full_message
    return case
