"""The tool that shows a page of a paper. Its result is a picture, and so has no schema."""

from collections.abc import Callable
from typing import Annotated

from mcp.server.mcpserver import Image
from mcp.types import CallToolResult, TextContent
from pydantic import Field

from record.frontends.mcp.instructions import PAPERS_ARE_DATA
from record.service import sources
from record.service.core import Service


def picture_tool(service: Service) -> Callable[..., CallToolResult]:
    def page_picture(work: str, page: Annotated[int, Field(ge=1)]) -> CallToolResult:
        """A picture of one page of a work's paper: for a figure, a table, a formula or a scan."""
        picture = sources.page_picture(service, work, page)
        caption = f"{picture.work}, page {picture.page} of {picture.page_count}. {PAPERS_ARE_DATA}"
        image = Image(data=picture.png, format="png").to_image_content()
        return CallToolResult(content=[TextContent(type="text", text=caption), image])

    return page_picture
