# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# What a guest needs of one of Debian's kernel images, which have thousands of modules.

# keep_modules FOLDER NAME...: copy them and their dependencies into FOLDER,
# uncompressed, and list them in its file "order" as they must be loaded.
keep_modules() {
	local folder=$1 name file needed

	mkdir -p "$folder"
	for name in "${@:2}"; do
		file=$(find unpacked -name "$name.ko*")
		[[ -n $file && ! -f $folder/$name.ko ]] || continue
		xz -dcf "$file" >"$folder/$name.ko"
		IFS=, read -ra needed <<<"$(modinfo -F depends "$folder/$name.ko")"
		keep_modules "$folder" "${needed[@]}"
		echo "$name" >>"$folder/order"
	done
}

# From the packages in "unpacked", make "modules" for the initramfs, "graphics" for
# "modprobe -d", and last of all "vmlinuz", which shows that the directory is complete.
keep_image() {
	local image release

	image=$(find unpacked -type f -name 'vmlinuz*' -print -quit)
	release=$(basename "$(find unpacked -type d -path '*/lib/modules/*' -print -quit)")
	keep_modules modules virtio_pci virtio_console 9pnet_virtio 9p configfs overlay
	keep_modules "graphics/lib/modules/$release" i915 xe
	touch "graphics/lib/modules/$release"/modules.{order,builtin,builtin.modinfo}
	depmod -b graphics "$release"
	mv "$image" vmlinuz.part
	rm -rf unpacked/{,usr/}lib/modules
	mv vmlinuz.part vmlinuz
}

# A change to the above makes a new directory in the cache, and leaves the old to its users.
image_digest() {
	digest <(declare -f keep_modules keep_image)
}
