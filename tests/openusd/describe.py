"""What OpenUSD reads in a layer, in the form that tests/helpers/usd_dump.c prints."""
from pxr import Gf, Sdf

LISTS = {"inheritPaths": "inherits", "variantSetNames": "variantSets", "references": "references",
         "payload": "payload", "specializes": "specializes", "apiSchemas": "apiSchemas"}
EDITS = {"explicitItems": "=", "deletedItems": "delete", "addedItems": "add",
         "prependedItems": "prepend", "appendedItems": "append", "orderedItems": "reorder"}


def components(value):
    if isinstance(value, Sdf.AssetPath):
        return [f"'{value.path}'"]
    if isinstance(value, Sdf.PathExpression):
        return [f"'{value.GetText()}'"]
    if isinstance(value, str):
        return [f"'{value}'"]
    if isinstance(value, int):
        return [str(value - 2**64 if value >= 2**63 else int(value))]
    if isinstance(value, (float, Sdf.TimeCode)):
        return ["%.17g" % float(value)]
    if isinstance(value, (Gf.Quatd, Gf.Quatf, Gf.Quath)):
        value = [value.real, value.imaginary]
    return [part for item in value for part in components(item)]


def item(asset, path, offset=None):
    timing = f"+{offset.offset:g}*{offset.scale:g}" if offset and not offset.IsIdentity() else ""
    return f" @{asset}@<{path}>{timing}"


def lists(spec):
    for field, name in LISTS.items():
        op = spec.GetInfo(field) if spec.HasInfo(field) else None
        for edit, word in EDITS.items():
            items = getattr(op, edit, [])
            if items or (word == "=" and op is not None and op.isExplicit):
                yield f"{spec.path} {name} {word}" + "".join(
                    item(x.assetPath, x.primPath, x.layerOffset) if hasattr(x, "assetPath")
                    else item("", x) for x in items)


def attributes(spec):
    for attribute in sorted(spec.attributes, key=lambda a: a.name):
        line = f"{spec.path} {attribute.GetInfo('typeName')} {attribute.name}"
        if isinstance(attribute.default, Sdf.ValueBlock):
            line += " blocked"
        elif attribute.HasDefaultValue() and not isinstance(attribute.default, Sdf.AnimationBlock):
            known = attribute.typeName.type
            line += " ".join([" =", *components(attribute.default)]) if known else " unsupported"
        yield line + " sampled" * bool(spec.layer.GetNumTimeSamplesForPath(attribute.path))


def prim(spec):
    if spec.path != Sdf.Path.absoluteRootPath:
        words = [str(spec.path), spec.specifier.displayName.lower(), spec.typeName]
        for flag, prefix in (("active", "in"), ("instanceable", "un")):
            if spec.HasInfo(flag):
                words.append(flag if spec.GetInfo(flag) else prefix + flag)
        yield " ".join(filter(None, words))
        yield from lists(spec)
        for name, variant in sorted(spec.variantSelections.items()):
            yield f"{spec.path} selects {name}={variant}"
    yield from (f"{spec.path} orders {name}" for name in spec.nameChildrenOrder)
    yield from attributes(spec) if spec.path != Sdf.Path.absoluteRootPath else ()
    for variant_set in spec.variantSets.values() if spec.path != Sdf.Path.absoluteRootPath else ():
        for variant in variant_set.variantList:
            yield from prim(variant.primSpec)
    for child in spec.nameChildren:
        yield from prim(child)


def describe(layer):
    """The lines, less those that list dependencies and features."""
    lines = [f"default {layer.defaultPrim}"] if layer.defaultPrim else []
    if layer.subLayerPaths:
        sublayers = zip(layer.subLayerPaths, layer.subLayerOffsets)
        lines.append("sublayers" + "".join(item(path, "", offset) for path, offset in sublayers))
    return "\n".join([*lines, *prim(layer.pseudoRoot)]).split("\n")
