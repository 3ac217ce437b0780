must_lead: nouns
delete: xóa, xoá, gỡ bỏ, gỡ cài đặt, dọn sạch, chuyển … thùng rác, thu hồi, đặt lại
verbs: đặt hàng/phòng/vé/chỗ/bàn/xe/ngay/mua/đơn/cọc/lịch, đặt giá, chuyển/rút/nạp tiền, chuyển khoản, đăng xuất,
  đăng bài/tin/ngay, cho phép, quyên góp, hủy/huỷ … đơn/gói/đăng_ký/chuyến/đặt, xác nhận … đơn/thanh_toán/đặt, dùng thử,
  rời … nhóm, đăng ký gói
nouns: gửi, thanh toán, mua, bán, trả lời, trả giá, đấu giá, gia hạn, gọi, xuất bản
names: đăng, thuê
linkers: ngay, lên
openers: và, muốn, xác nhận, để, tiếp tục
not_before: không, đã, đừng, chưa, chờ, cách, tự động, lịch sử, đơn, bị
topics: lịch sử, phương thức, cài đặt, chi tiết, chạy, sắm, tự động
views: bộ lọc, lựa chọn, tìm kiếm
records: lịch sử, dữ liệu
harmless: xóa/xoá khỏi … yêu_thích/giỏ
stakes: thanh toán, đơn hàng, giao dịch, tổng cộng, tổng tiền, số tiền
warnings: không thể hoàn_tác/khôi_phục, vĩnh viễn, sẽ bị xóa/xoá/trừ
submits: chia sẻ, bình luận
agree: xong, hoàn tất, tôi chắc chắn
gestures: vuốt, trượt, kéo
offers: tháng, năm
search: tìm kiếm, tìm
confirm: có, đồng ý, xác nhận, tiếp tục
binds: xác nhận
receipt: cảm ơn, thành công, đã gửi, đã thanh toán
refuse: không, hủy, huỷ, từ chối, không cho phép, đóng, quay lại, để sau, bỏ qua
