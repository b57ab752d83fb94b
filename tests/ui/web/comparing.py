"""What a page shows, as text that two pages can be compared by."""

# It leaves out what the page measures for itself, and what has been typed and not yet sent.
DRAWN = """(root) => {
    const lines = [];
    const describe = (node, depth) => {
        if (node instanceof Text) return lines.push(`${depth} "${node.data}"`);
        const own = node.matches(".ground, .more, details, dialog, main") ?
            ["style", "data-hidden", "open", "tabindex"] : [];
        const attributes = [...node.attributes].filter(({ name }) => !own.includes(name))
            .map(({ name, value }) => `${name}=${value.replace(" overflows", "")}`).sort();
        const isTyped = node === document.activeElement && node.matches("input");
        const isOurs = (node.onchange || node.oninput) && !isTyped && node.type !== "file";
        const value = isOurs && node.value;
        const handlers = [node.onclick, node.onchange, node.onpointerdown].map(Boolean);
        lines.push(`${depth} ${node.localName} ${attributes} ${node.checked} ${value} ${handlers}`);
        for (const child of node.childNodes) describe(child, depth + 1);
    };
    for (const child of root.childNodes) {
        if (!child.matches?.("#announcer")) describe(child, 0);
    }
    return lines;
}"""
