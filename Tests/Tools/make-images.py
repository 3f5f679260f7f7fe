"""Writes pictures of 32x32 into the current folder, with Pillow. Each name starts with how it should look:

turned: red at the top left, and blue elsewhere. blue: all blue. grey: 188 all over.
clear: a grey square of 153 in the middle, and nothing around it. half: orange at half opacity.
"""

import struct

from PIL import Image, ImageCms, PngImagePlugin

SIZE = (32, 32)
FORMATS = {"png": {}, "jpg": {"quality": 100, "subsampling": 0}, "webp": {"lossless": True}, "tif": {}}


def save(image, stem, formats=FORMATS, **options):
    for suffix in formats:
        image.save(f"{stem}.{suffix}", **FORMATS.get(suffix, {}), **options)


upright = Image.new("RGB", SIZE, "blue")
upright.paste("red", (0, 0, 16, 8))
UNDO = {2: Image.FLIP_LEFT_RIGHT, 3: Image.ROTATE_180, 4: Image.FLIP_TOP_BOTTOM, 5: Image.TRANSPOSE,
        6: Image.ROTATE_90, 7: Image.TRANSVERSE, 8: Image.ROTATE_270}
for code, undo in UNDO.items():
    exif = Image.Exif()
    exif[0x112] = code
    save(upright.transpose(undo), f"turned-{code}", ["png", "jpg", "webp"], exif=exif.tobytes())
    save(upright.transpose(undo), f"turned-{code}", ["tif"], tiffinfo={0x112: code})
save(upright, "turned-animated", ["png", "webp", "gif"], save_all=True, append_images=[Image.new("RGB", SIZE)])

# With the names of two primaries exchanged, the profile shows red as blue.
srgb = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
swapped = srgb.replace(b"rXYZ", b"----").replace(b"bXYZ", b"rXYZ").replace(b"----", b"bXYZ")
save(Image.new("RGB", SIZE, "red"), "blue-profile", icc_profile=swapped)
save(Image.new("RGB", SIZE, "blue"), "blue-damaged-profile", icc_profile=srgb[:200])
save(Image.new("CMYK", SIZE, (255, 255, 0, 0)), "blue-inks", ["jpg", "tif"])

# Half of the light is 188 in sRGB.
linear = PngImagePlugin.PngInfo()
linear.add(b"gAMA", struct.pack(">I", 100000))
save(Image.new("L", SIZE, 128), "grey-linear", ["png"], pnginfo=linear)
save(Image.new("I;16", SIZE, 188 * 257), "grey-deep", ["png", "tif"])

square = Image.new("L", SIZE, 40)
square.paste(153, (8, 8, 24, 24))
save(square, "clear-grey", ["png"], transparency=40)
save(square.convert("RGB"), "clear-colour", ["png"], transparency=(40, 40, 40))
save(square.convert("P"), "clear-palette", ["png", "gif"], transparency=40)
save(Image.merge("LA", [square, square.point(lambda shade: 255 * (shade > 40))]), "clear-alpha", ["png", "tif"])
# A first frame that is smaller than its canvas.
square.crop((8, 8, 24, 24)).save("clear-inset.gif")
with open("clear-inset.gif", "r+b") as file:
    data = file.read().replace(struct.pack("<c4H", b",", 0, 0, 16, 16), struct.pack("<c4H", b",", 8, 8, 16, 16))
    file.seek(0)
    file.write(data[:6] + struct.pack("<2H", *SIZE) + data[10:])
save(Image.new("RGBA", SIZE, (240, 120, 0, 128)), "half", ["png", "webp", "tif"])
