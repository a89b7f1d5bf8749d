"""Each method's name and colour in figures."""

from proxfold.paper import style

LOOKS = {
    "ampnet": ("ampnet", style.RED),
    "ampnet_fast": ("ampnet, fast", style.ORANGE),
    "lefista": ("LEFISTA", style.BLUE),
    "sara": ("Tiled SARA", style.GREEN),
    "bcs_spl_dwt": ("BCS-SPL-DWT", style.SKY),
    "bcs_spl_ddwt": ("BCS-SPL-DDWT", style.PURPLE),
    "ms_bcs_spl_dwt": ("MS-BCS-SPL-DWT", style.BROWN),
    "tv": ("Total variation", style.PINK),
    "linear_mmse": ("Linear MMSE", style.GREY),
}
